#include "runtime-verify/probes/runner/Arrivals.h"
#include "runtime-verify/probes/runner/Instrument.h"
#include "test/unit/verify/VerdictFixture.h"

namespace cudamem {
namespace {

using enum Verdict;

const Record Barrier = Record("site").add("sync", "barrier").add("place", "b");
const Record Shuffle = Record("site").add("sync", "mask").add("place", "s");
const Record FlaggedBarrier = Record(Barrier).add("first", 1);
const Record FlaggedShuffle = Record(Shuffle).add("first", 1);
const Record Work = Record("site").add("second", 1);
constexpr uint32_t Low = 0xffff, High = ~Low, All = ~0U;

TracedRequest by(uint32_t Lanes, const Record &Site, uint32_t Warp = 0,
                 uint32_t Mask = All) {
  TracedRequest R{.Entry = {.Active = Lanes, .Warp = Warp}, .Site = &Site};
  llvm::fill(R.Entry.Addresses, Mask);
  return R;
}

std::string outcome(const Trace &T, uint32_t Threads = 32,
                    bool IsCutShort = false) {
  Record R = summariseArrivals(T, Threads, IsCutShort).back();
  if (R.Tag == "arrivals")
    return R.number("absent") ? "absent" : "all come";
  if (R.Tag == "not-in-mask")
    return "stranger " + R.text("thread");
  return R.text("threads") + (R.number("elsewhere") ? " waits" : " goes on");
}

TEST(Arrivals, OnlyThreadsThatGoOnHoldOthersUp) {
  EXPECT_EQ(outcome({by(All, FlaggedBarrier)}), "all come");
  EXPECT_EQ(outcome({by(Low, FlaggedBarrier), by(Low, Work)}), "absent");
  EXPECT_EQ(outcome({by(All, Work), by(Low, FlaggedBarrier)}), "absent");
  EXPECT_EQ(outcome({by(Low, FlaggedBarrier), by(High, FlaggedBarrier)}),
            "absent");
  Trace GoesOn{by(Low, FlaggedBarrier), by(All, Work)};
  EXPECT_EQ(outcome(GoesOn), "0 16 goes on");
  EXPECT_EQ(outcome(GoesOn, 32, /*IsCutShort=*/true), "absent");
}

TEST(Arrivals, WarpsMayWaitOnLinesOfTheirOwn) {
  EXPECT_EQ(outcome({by(Low, FlaggedBarrier), by(High, Barrier)}),
            "0 16 waits");
  Trace T{by(All, FlaggedBarrier), by(All, Barrier, 1)};
  EXPECT_EQ(outcome(T, 64), "absent");
  T.push_back(by(All, Barrier));
  EXPECT_EQ(outcome(T, 64), "0 32 waits");
}

TEST(Arrivals, MaskNamesWhoIsWaitedFor) {
  EXPECT_EQ(outcome({by(Low, FlaggedShuffle), by(All, Work)}), "0 16 goes on");
  EXPECT_EQ(outcome({by(Low, FlaggedShuffle, 0, Low), by(All, Work)}),
            "all come");
  EXPECT_EQ(outcome({by(Low, FlaggedShuffle)}, 16), "all come");
  EXPECT_EQ(
      outcome({by(Low, FlaggedShuffle), by(High, Shuffle), by(All, Work)}),
      "absent");
  EXPECT_EQ(outcome({by(All, FlaggedShuffle, 0, Low)}), "stranger 16");
}

TEST(Arrivals, AreKeptFromHanging) {
  const std::string Header = ".version 9.0\n.target sm_90\n.address_size 64\n";
  PtxModule Module(Header + R"(.entry k() {
    @%bar bar.sync 0;
    barrier.red.popc.aligned.u32 %r1, 0, %p1;
    shfl.sync.down.b32 %r2, %r3, %r3, 31, %r3;
    bar.sync 1, 64;
  })");
  const PtxFunction &Kernel = Module.functions()[0];
  Hooks Added;
  for (const PtxInstruction &I : Module.readBody(Kernel).Instructions)
    if (std::optional<Site> S = meetingSite(I))
      Added.Meetings.push_back(*S);
  std::string Text = instrumentKernel(Module, Kernel, Added, PtxModule(Header));
  for (const char *Part : {"@%bar barrier.sync 0;", "barrier.red.popc.u32 %r1",
                           "%r3, %r3, 31, %cudamemLow; }", "bar.sync 1, 64;"})
    EXPECT_THAT(Text, testing::HasSubstr(Part));
}

TEST_F(Verdicts, Arrivals) {
  about("divergent-barrier", "barrier");
  F.Evidence.Access.reset();
  F.Evidence.Barrier.emplace();
  expect(Confirmed, "thread 1 comes here while thread 0 passes by",
         "missed threads='1 0'");
  expect(Refuted, "all threads", "arrivals count=2");
  expect(Inconclusive, "only to exit", "arrivals count=2 absent=1");
  expect(Inconclusive, "depend on memory", "arrivals count=2;data-branches");
  expect(Inconclusive, "too long", "arrivals count=2;traced cutShort=1");
  expect(Inconclusive, "did not reach", "site first=1;arrivals count=0");
  about("divergent-barrier", "not-in-mask");
  expect(Confirmed, "thread 16", "not-in-mask thread=16");
  expect(Refuted, "its own mask", "arrivals count=2;missed");
}

} // namespace
} // namespace cudamem
