#include "analysis/hardware/Target.h"

#include <gtest/gtest.h>

namespace cudamem {
namespace {

TEST(Target, ReadsEachSpelling) {
  EXPECT_EQ(parseTarget("sm_86"), (Target{86}));
  EXPECT_EQ(parseTarget("compute_90a"), (Target{90, 'a'}));
  EXPECT_EQ(parseTarget("100f")->name(), "sm_100f");
  for (const char *Wrong : {"", "sm_", "sm_91", "sm_80a", "sm_90f", "gfx90a"})
    EXPECT_FALSE(parseTarget(Wrong)) << Wrong;
}

TEST(Target, KnowsTheSharedLimits) {
  EXPECT_EQ(Target{90}.sharedPerBlock(), 232448U);
  EXPECT_EQ(Target{86}.sharedPerBlock(), 101376U);
  EXPECT_EQ(Target{90}.staticSharedLimit(), 49152U);
  EXPECT_EQ((Target{90, 'a'}.staticSharedLimit()), 232448U);
}

TEST(Target, CountsResidentBlocks) {
  EXPECT_EQ(Target{90}.residentBlocks(256, 0), 8U);
  EXPECT_EQ(Target{90}.residentBlocks(32, 0), 32U);
  // The reserved KiB is what keeps a second block out.
  EXPECT_EQ(Target{86}.residentBlocks(128, 49 * 1024), 2U);
  EXPECT_EQ(Target{86}.residentBlocks(128, 50 * 1024), 1U);
  EXPECT_EQ(Target{75}.residentBlocks(128, 32 * 1024), 2U);
}

TEST(Target, FitsOneBlockOfItsMaximumAndNeverMoreWithMoreMemory) {
  for (const Target &T : knownTargets()) {
    EXPECT_GE(T.residentBlocks(1024, T.sharedPerBlock()), 1U) << T.name();
    for (uint64_t Bytes = 0; Bytes < T.sharedPerBlock(); Bytes += 997)
      ASSERT_GE(T.residentBlocks(64, Bytes), T.residentBlocks(64, Bytes + 997));
  }
}

} // namespace
} // namespace cudamem
