#include "test/unit/analysis/Programs.h"

#include "gmock/gmock.h"

namespace cudamem {

namespace {

using testing::IsEmpty;
using testing::SizeIs;

double costPerRequest(const std::string &Body) {
  Access Last = runKernel(Body).Accesses.back();
  return Last.Known == Basis::Unknown ? 0 : Last.Actual / Last.Requests;
}

TEST(AccessLog, CountsSectors) {
  EXPECT_EQ(costPerRequest("a[t] = 0;"), 4);
  EXPECT_EQ(costPerRequest("a[t * 4] = 0;"), 16);
}

TEST(AccessLog, TakesLoadedIndicesToBeScattered) {
  EXPECT_GT(costPerRequest("a[b[t]] = 0;"), 16);
  EXPECT_GT(costPerRequest("a[(b[t] ^ 77) % 1000] = 0;"), 16);
}

TEST(AccessLog, LeavesUnknownWhatDataSpreadsLittle) {
  EXPECT_EQ(costPerRequest("a[t + (b[t] & 1)] = 0;"), 0);
  EXPECT_EQ(costPerRequest("a[t + (b[t] > 0)] = 0;"), 0);
  EXPECT_EQ(costPerRequest("a[b[t / 8] * 8 + t % 8] = 0;"), 0);
}

TEST(AccessLog, NumbersTheLanesAtOneCounterInARow) {
  EXPECT_EQ(costPerRequest("a[atomicAdd(b, 1)] = 0;"), 4);
  EXPECT_EQ(costPerRequest("a[atomicAdd(b, 1) * 4] = 0;"), 16);
}

TEST(AccessLog, KeepsTheSignOfATemplateArgument) {
  EXPECT_EQ(costPerRequest(
                "[&]<int Step = -1>() { a[Step < 0 ? t : 4 * t] = 0; }();"),
            4);
}

TEST(AccessLog, WeighsSampledIterations) {
  EXPECT_EQ(runKernel("for (int i = 0; i < 100000; ++i) a[t] = i;")
                .Accesses.at(0)
                .Requests,
            200000);
}

TEST(Bounds, NamesTheFirstThreadOutside) {
  Profile Run = runKernel("a[t + 200] = 0;");
  ASSERT_THAT(Run.Overruns, SizeIs(1));
  EXPECT_EQ(Run.Overruns[0].Thread[0], 56U);
}

TEST(Bounds, ADoubtEndsWithItsBranch) {
  Profile Run = runKernel("if (b[t]) a[t + 200] = 0; a[t + 300] = 0;");
  ASSERT_THAT(Run.Overruns, SizeIs(1));
  EXPECT_EQ(Run.Overruns[0].Where, Run.Accesses[2].Where);
  EXPECT_EQ(Run.BoundsGap, Gap::DataDependent);
}

TEST(Races, NeedTwoWarpsAndNoBarrier) {
  std::string Write = "__shared__ int s[64]; s[t] = t;",
              Read = "b[t] = s[63 - t];";
  EXPECT_THAT(runKernel(Write + Read).Block.Races, SizeIs(1));
  EXPECT_THAT(runKernel(Write + "__syncthreads();" + Read).Block.Races,
              IsEmpty());
}

TEST(BufferUses, ReachAsFarAsIsTouched) {
  Profile Run = runKernel("b[t + 2] = 0;");
  EXPECT_THAT(Run.BufferUses, testing::ElementsAre(std::nullopt, 0));
  EXPECT_EQ(Run.Launch.Buffers[1].Highest, 264);
}

TEST(LocalArrays, NoteAnIndexThatDiffersBetweenLanes) {
  EXPECT_TRUE(runKernel("int own[4] = {}; b[t] = own[t % 4];")
                  .LocalArrays.at(0)
                  .IsIndexedByLane);
}

TEST(InlinePtx, ComputesAddresses) {
  EXPECT_EQ(
      costPerRequest(
          R"(int i; asm("mad.lo.s32 %0, %1, 4, 0;" : "=r"(i) : "r"(t)); a[i] = 0;)"),
      16);
  EXPECT_EQ(
      costPerRequest(
          R"(int i; asm("{ .reg .u32 x; mov.u32 x, %%tid.x; shl.b32 %0, x, 1; }" : "=r"(i)); a[i] = 0;)"),
      8);
  EXPECT_EQ(
      costPerRequest(
          R"(asm("{ .reg .u64 p; mad.wide.u32 p, %1, 8, %0; st.global.u32 [p], 0; }" :: "l"(b), "r"(t));)"),
      8);
}

TEST(InlinePtx, LeavesUnknownWhatItDoesNotModel) {
  EXPECT_EQ(
      costPerRequest(
          R"(int i; asm("add.sat.s32 %0, %1, 1;" : "=r"(i) : "r"(t)); a[i] = 0;)"),
      0);
  EXPECT_EQ(
      costPerRequest(
          R"(int i; asm("shl.b32 %0, %1, 40;" : "=r"(i) : "r"(t)); a[i] = 0;)"),
      0);
}

TEST(InlinePtx, ALoopLeavesItsResultsUnknown) {
  EXPECT_EQ(
      costPerRequest(
          R"(int i = t; asm("{ .reg .pred p; again: add.s32 %0, %0, 7; setp.lt.s32 p, %0, 99; @p bra again; }" : "+r"(i)); a[i] = 0;)"),
      0);
}

TEST(InlinePtx, APredicateChoosesTheLanes) {
  auto Overruns = [](const std::string &Guard) {
    return runKernel(
               R"(asm("{ .reg .pred p; setp.lt.s32 p, %1, 56; )" + Guard +
               R"( st.global.u32 [%0], 0; }" :: "l"(b + 200 + t), "r"(t));)")
        .Overruns;
  };
  EXPECT_THAT(Overruns("@p"), IsEmpty());
  EXPECT_THAT(Overruns("@!p"), SizeIs(1));
}

} // namespace

} // namespace cudamem
