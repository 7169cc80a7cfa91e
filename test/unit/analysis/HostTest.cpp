#include "analysis/syntax/Names.h"
#include "test/unit/analysis/Programs.h"

#include "gmock/gmock.h"

namespace cudamem {

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

bool lastCopyChangesNothing(const std::string &Body) {
  return runHost(Body).Copies.back().ChangesNothing;
}

TEST(Copies, RepeatUntilSomethingWrites) {
  EXPECT_TRUE(lastCopyChangesNothing("up(); reads<<<1, 32>>>(d); up();"));
  EXPECT_FALSE(lastCopyChangesNothing("up(); writes<<<1, 32>>>(d); up();"));
  EXPECT_FALSE(lastCopyChangesNothing("up(); if (argc > 1) h[3] = 0; up();"));
}

TEST(UnseenCalls, WriteOnlyWhatHasEscaped) {
  EXPECT_TRUE(lastCopyChangesNothing("up(); unseen(); up();"));
  EXPECT_FALSE(
      lastCopyChangesNothing("unseen(h); unseen(); up(); unseen(); up();"));
}

TEST(UnseenCalls, FollowPointersThatAreStoredLater) {
  EXPECT_FALSE(lastCopyChangesNothing(
      "float *slot; unseen(&slot); unseen(); slot = h; up(); unseen(); up();"));
}

TEST(UnseenCalls, ChangeAValueEachTimeThatItIsSeen) {
  std::string Start = "int n; unseen(&n); unseen(); int before = n;",
              End = "if (n == before) reads<<<1, 32>>>(d);";
  EXPECT_FALSE(runHost(Start + End).Launches.at(0).IsConditional);
  EXPECT_TRUE(runHost(Start + "unseen();" + End).Launches.at(0).IsConditional);
}

TEST(UnseenCalls, CostOnlyTheirOwnPathItsSight) {
  EXPECT_TRUE(
      runHost("if (argc > 1) { unseen(); return 1; } reads<<<1, 32>>>(d);")
          .Launches.at(0)
          .SeesEverything);
  EXPECT_FALSE(runHost("if (argc > 1) unseen(); reads<<<1, 32>>>(d);")
                   .Launches.at(0)
                   .SeesEverything);
}

TEST(Loops, CountTheTripsThatAreNotRun) {
  EXPECT_EQ(
      runHost("for (int i = 0; i < 3000; i += 3) up();").Loops.at(0).Trips,
      1000U);
}

TEST(Migrations, AreTurnsWithinALoop) {
  EXPECT_THAT(
      findingsIn(runHost(
          "cudaMallocManaged(&d, 1 << 24); d[0] = 0; writes<<<1, 32>>>(d);")),
      IsEmpty());
  EXPECT_THAT(runHost("cudaMallocManaged(&d, 1 << 24); for (int i = 0; i < 2; "
                      "++i) { d[0] = 0; writes<<<1, 32>>>(d); }")
                  .Migrations,
              testing::SizeIs(3));
}

TEST(Misuses, ReachTheChecks) {
  EXPECT_THAT(findingsIn(runHost("cudaFree(d); cudaFree(d);")),
              ElementsAre("wrong-memory-space/use-after-free"));
}

TEST(Names, MatchOnlyWholeWords) {
  EXPECT_TRUE(hasWord("cublasSetStream_v2", {"Set"}));
  EXPECT_TRUE(hasWord("__atomic_base", {"atomic"}));
  EXPECT_TRUE(hasWord("CUFFT_SUCCESS", {"SUCCESS"}));
  EXPECT_FALSE(hasWord("cudaSetupArgument", {"Set"}));
  EXPECT_FALSE(hasWord("block_scan", {"lock"}));
}

} // namespace

} // namespace cudamem
