#include "test/unit/verify/VerdictFixture.h"

namespace cudamem {
namespace {

using enum Verdict;

const std::string One = " stream=1 blocking=1;", Two = " stream=2 blocking=1;",
                  Free = " stream=3 blocking=0;",
                  Legacy = " stream=legacy blocking=1;";
const std::string Upload =
    "copy stack=other call=cudaMemcpyAsync bytes=64 to=1000 toBase=1000 "
    "toWidth=64 toSpace=device from=5000 fromBase=5000 fromWidth=64 "
    "fromSpace=pinned";
const std::string Kernel = "launch stack=here device='0 0 1000 1000'";

class StreamVerdicts : public Verdicts {
protected:
  StreamVerdicts() {
    about("stream-race", "unordered");
    F.Evidence.Order = {{.Writes = true}, {.Parameter = 0, .End = 4}};
  }

  void expectOf(const std::string &Events, Verdict Result,
                const std::string &Detail = "") {
    SCOPED_TRACE(Events);
    run(Events);
    expect(Result, Detail);
  }
};

TEST_F(StreamVerdicts, LegacyStreamOrdersTheBlockingOnes) {
  expectOf(Upload + One + Kernel + Two, Confirmed, "a copy and a later launch");
  expectOf(Upload + One + Kernel + One, Refuted);
  expectOf(Upload + One + Kernel + Legacy, Refuted);
  expectOf(Upload + Legacy + Kernel + Two, Refuted);
  expectOf(Upload + One + "launch" + Legacy + Kernel + Two, Refuted);
  expectOf(Upload + Legacy + Kernel + Free, Confirmed);
  expectOf(Upload + Free + Kernel + Legacy, Confirmed);
}

TEST_F(StreamVerdicts, EventHoldsWhatCameBeforeIt) {
  std::string Recorded = "record event=9" + One;
  for (const std::string &Wait :
       {"stream-wait event=9" + Two, std::string("host-wait event=9;")}) {
    std::string Later = llvm::join_items("", Wait, Kernel, Two);
    expectOf(llvm::join_items("", Upload, One, Recorded, Later), Refuted);
    expectOf(llvm::join_items("", Recorded, Upload, One, Later), Confirmed);
  }
}

TEST_F(StreamVerdicts, HostWaits) {
  auto After = [](const std::string &Call) {
    return Upload + One + Call + Kernel + Free;
  };
  expectOf(After("host-wait;"), Refuted);
  expectOf(After("host-wait" + One), Refuted);
  expectOf(After("host-wait" + Legacy), Refuted);
  expectOf(After("host-wait" + Two), Confirmed);
  expectOf(After("copy call=cudaMemcpyAsync toSpace=pageable" + One), Refuted);
  expectOf(After("copy call=cudaMemcpy toSpace=device" + Legacy), Confirmed);
}

TEST_F(StreamVerdicts, NextRoundMayRace) {
  expectOf(Upload + One + "host-wait;" + Kernel + Two + Upload + One, Confirmed,
           "a launch and a later copy");
}

TEST_F(StreamVerdicts, WhatIsNotFollowedDecidesNothing) {
  expectOf(Upload + One + "unfollowed call=cudaEventQuery;" + Kernel + Two,
           Inconclusive, "cudaEventQuery comes between");
  expectOf(Upload + One + Kernel + " thread=2" + Two, Inconclusive, "threads");
  expectOf(Upload + One + Kernel + One + "launch call=cudaGraphLaunch",
           Inconclusive, "graphs");
  expectOf(Upload + One, Inconclusive, "without showing");
}

TEST_F(StreamVerdicts, NeedTheSameBytes) {
  expectOf(Upload + One + "launch stack=here device='0 0 1064 1000'" + Two,
           Inconclusive, "not seen to share a byte");
  expectOf(Upload + One + "launch stack=here device='0 0 2000 2000'" + Two,
           Inconclusive, "not seen to use the same bytes");
}

TEST_F(StreamVerdicts, HostTouchesMemoryInFlight) {
  about("stream-race", "in-flight");
  F.Evidence.Order = {{}, {.Writes = true}};
  std::string Touch = "touch stack=here address=5012 base=5000 writes=";
  expectOf(Upload + One + Touch + "1", Confirmed, "byte 12 before any wait");
  expectOf(Upload + One + Touch + "0", Inconclusive);
  expectOf(Upload + One + "host-wait;" + Touch + "1", Inconclusive);
}

} // namespace
} // namespace cudamem
