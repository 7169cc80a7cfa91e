#include "runtime-verify/probes/runner/UnsetReads.h"
#include "test/unit/verify/VerdictFixture.h"

namespace cudamem {
namespace {

using enum Verdict;

const Record Read = Record("site").add("first", 1);
const Record Store = Record("site").add("stores", 1);
const Record Atomic = Record(Read).add("stores", 1);
const Record Gather = Record(Read).add("dependsOnMemory", 1);
const Record Scatter = Record(Store).add("dependsOnMemory", 1);

TracedRequest at(uint64_t Offset, const Record &Site, uint32_t Width = 4) {
  return {.Entry = {.Active = 1, .Width = Width, .Addresses = {1024 + Offset}},
          .Site = &Site,
          .Object = "0",
          .Origin = 1024,
          .ObjectBytes = 256};
}

std::string outcome(const Trace &T, const Numbers &Unset = {0, 256}) {
  Record R = summariseUnsetReads(T, UnsetParts{true, Unset});
  return R.Tag == "unset-read" ? "unset " + R.text("offset")
         : R.number("unclear") ? "unclear"
                               : "set";
}

TEST(UnsetReads, ComeBeforeAnyStore) {
  EXPECT_EQ(outcome({at(8, Read), at(8, Store)}), "unset 8");
  EXPECT_EQ(outcome({at(8, Atomic)}), "unset 8");
  EXPECT_EQ(outcome({at(0, Store, 16), at(8, Read)}), "set");
  EXPECT_EQ(outcome({at(0, Store, 8), at(0, Read, 16)}), "unset 8");
  EXPECT_EQ(outcome({at(8, Store, 1), at(8, Read)}), "set");
}

TEST(UnsetReads, OnAnotherLineOnlyConfirm) {
  const Record Moved = Record("site").add("first", 0);
  EXPECT_EQ(outcome({at(8, Moved)}), "unset 8");
  EXPECT_EQ(summariseUnsetReads({at(8, Moved)}, UnsetParts()).text("count"),
            "0");
}

TEST(UnsetReads, LieWhereTheProgramLeftMarks) {
  EXPECT_EQ(outcome({at(60, Read), at(64, Read)}, {64, 256}), "unset 64");
  EXPECT_EQ(outcome({at(60, Read)}, {64, 256}), "set");
  EXPECT_EQ(outcome({at(63, Read, 1)}, {64, 256}), "unclear");
  EXPECT_EQ(summariseUnsetReads({at(0, Read)}, std::nullopt).text("marked"),
            "0");
}

TEST(UnsetReads, DoNotRestOnMadeUpData) {
  EXPECT_EQ(outcome({at(0, Gather)}), "unset 0");
  EXPECT_EQ(outcome({at(0, Gather)}, {0, 64}), "unclear");
  EXPECT_EQ(outcome({at(0, Gather)}, {}), "set");
  EXPECT_EQ(outcome({at(8, Store), at(0, Gather)}), "unclear");
  EXPECT_EQ(outcome({at(0, Scatter), at(8, Read)}), "unclear");
}

TEST_F(Verdicts, UnsetSharedMemory) {
  about("uninitialised-memory", "shared");
  F.Evidence.Access->In = Space::Shared;
  expect(Confirmed, "thread 3 reads byte 8", "unset-read thread=3 offset=8");
  expect(Inconclusive, "also stores", "unset-read;hidden-stores");
  const std::string Reads = "reads count=2 marked=1";
  expect(Refuted, "has been written", Reads);
  expect(Inconclusive, "data decides", Reads + " unclear=1");
  expect(Inconclusive, "depend on memory", Reads + ";data-branches");
  expect(Inconclusive, "too long", Reads + ";traced cutShort=1");
  expect(Inconclusive, "did not reach", "site first=1;reads count=0");
}

TEST_F(Verdicts, UnsetBuffer) {
  about("uninitialised-memory", "global");
  expect(Inconclusive, "no program", "reads count=2");
  run("");
  const std::string Reads =
      "observed distinct=1;traced blocksLeft=3;reads count=2";
  expect(Inconclusive, "observer marks", Reads);
  expect(Inconclusive, "not all blocks", Reads + " marked=1");
  expect(Refuted, "all of the buffer", Reads + " marked=1 allSet=1");
}

TEST_F(Verdicts, UnsetDownload) {
  about("uninitialised-memory", "download");
  const std::string Copy = "copy stack=here status=OK bytes=64";
  run(Copy + " unset=16");
  expect(Confirmed, "16 of the 64 bytes");
  run(Copy + " unset=0");
  expect(Refuted, "has been written");
  run(Copy + " unset=0 endsInMark=1");
  expect(Inconclusive, "less than a word");
  run(Copy);
  expect(Inconclusive, "observer marks");
}

TEST_F(Verdicts, UnsetPointerIsNeverRefuted) {
  about("uninitialised-memory", "free");
  run("free stack=here status=CUDA_ERROR_INVALID_VALUE space=unmapped");
  expect(Confirmed, "did not allocate");
  run("free stack=here status=OK space=unmapped");
  expect(Inconclusive, "any value");
}

} // namespace
} // namespace cudamem
