#include "test/unit/verify/VerdictFixture.h"

namespace cudamem {
namespace {

using enum Verdict;

std::string allocates(int Address, const std::string &Stack = "here") {
  return "allocate status=OK bytes=100 stack=" + Stack +
         " address=" + std::to_string(Address) + ";";
}

std::string frees(int Address) {
  return "free status=OK address=" + std::to_string(Address) + ";";
}

TEST_F(Verdicts, LeakPilesUp) {
  about("memory-leak", "iteration");
  run(allocates(1) + allocates(2) + allocates(3) + frees(3));
  expect(Confirmed, "2 of 3 allocations are never freed: 200 bytes");
  run(allocates(1) + allocates(2) + "reset status=OK");
  expect(Confirmed, "2 of 2");
  run(allocates(1) + allocates(2), false);
  expect(Inconclusive, "not seen to its end");
}

TEST_F(Verdicts, LastBufferMayBeKept) {
  about("memory-leak", "call");
  run(allocates(1) + frees(1) + allocates(2));
  expect(Inconclusive, "nothing piles up");
  F.Severity = Level::Note;
  expect(Confirmed, "1 of 2 allocations is never freed");
  run(allocates(1) + "free status=cudaErrorCudartUnloading address=1");
  expect(Refuted, "is freed");
}

TEST_F(Verdicts, LeakIsOfOneLineAndOneCaller) {
  about("memory-leak", "call");
  std::string Others = "stack stack=caller line=x.h:3 line=a.cu:30;"
                       "stack stack=sibling line=x.h:4 line=a.cu:7;" +
                       allocates(8, "caller") + allocates(9, "sibling");
  run(Others + allocates(1) + frees(1));
  expect(Refuted, "each allocation of this line is freed");
  run(Others);
  expect(Inconclusive, "without showing this allocation");
}

} // namespace
} // namespace cudamem
