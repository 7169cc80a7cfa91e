#include "runtime-verify/probes/runner/Races.h"

#include <gmock/gmock.h>

namespace cudamem {
namespace {

const Record Write = Record("site").add("first", 1);
const Record Read = Record("site").add("second", 1);
const Record Update = Record(Write).add("second", 1);
const Record Copy = Record(Write).add("async", 1);
const Record Gather = Record(Read).add("dependsOnMemory", 1);
const Record SyncWarp = Record("site").add("sync", "warp");
const Record Commit = Record("site").add("sync", "commit_group");
const Record Wait = Record("site").add("sync", "wait_group");
const Record WaitAll = Record("site").add("sync", "wait_all");

/// One thread's request. The address of a sync is its operand.
TracedRequest by(uint32_t Thread, const Record &Site, uint64_t Address = 0,
                 uint32_t Barriers = 0) {
  TracedRequest R{.Entry = {.Active = 1U << Thread % TraceLanes,
                            .Warp = Thread / TraceLanes,
                            .Barriers = Barriers,
                            .Width = 4},
                  .Site = &Site};
  R.Entry.Addresses[Thread % TraceLanes] = Address;
  return R;
}

bool races(const std::string &Between, const Trace &T) {
  return summariseRaces(T, Between).Tag == "race";
}

TEST(Races, OfWarpsLieBetweenTheSameBarriers) {
  EXPECT_EQ(
      summariseRaces({by(32, Read), by(31, Write)}, "warps").text("threads"),
      "31 32");
  EXPECT_TRUE(races("warps", {by(0, Update), by(32, Update)}));
  EXPECT_FALSE(races("warps", {by(0, Write), by(32, Gather)}));
  auto Made = [](const TracedRequest &Other) {
    Record R = summariseRaces({by(0, Write), Other}, "warps");
    return R.Tag + R.text("met") + R.text("elsewhere");
  };
  EXPECT_EQ(Made(by(32, Read, 4)), "made00");
  EXPECT_EQ(Made(by(32, Read, 0, 1)), "made10");
  EXPECT_EQ(Made(by(1, Read)), "made11");
}

TEST(Races, CoverEachWordOfAWideAccess) {
  Trace T{by(0, Write), by(32, Read, 12)};
  T[0].Entry.Width = 16;
  EXPECT_EQ(summariseRaces(T, "warps").number("offset"), 12);
}

TEST(Races, OfBlocksIgnoreBarriers) {
  Trace T{by(0, Write), by(0, Read, 0, 1)};
  EXPECT_FALSE(races("blocks", T));
  T[1].Block = 1;
  EXPECT_TRUE(races("blocks", T));
}

TEST(Races, OfLanesEndAtAWarpSync) {
  EXPECT_TRUE(races("lanes", {by(0, Write), by(1, Read)}));
  EXPECT_FALSE(races("lanes", {by(0, Update), by(0, Update)}));
  auto WithMask = [](uint32_t Mask) {
    return summariseRaces({by(0, Write), by(0, SyncWarp, Mask),
                           by(1, SyncWarp, Mask), by(1, Read)},
                          "lanes");
  };
  EXPECT_EQ(WithMask(UINT32_MAX).Tag, "made");
  EXPECT_EQ(WithMask(3).number("partialSync"), 1);
}

TEST(Races, OfCopiesLastUntilTheirGroupIsWaitedFor) {
  auto Reads = [](uint64_t Address) {
    return races("copy", {by(0, Copy), by(0, Commit), by(0, Copy, 4),
                          by(0, Commit), by(0, Wait, 1), by(0, Read, Address)});
  };
  EXPECT_FALSE(Reads(0));
  EXPECT_TRUE(Reads(4));
  EXPECT_TRUE(races("copy", {by(0, Copy), by(0, Wait), by(0, Read)}));
  EXPECT_FALSE(races("copy", {by(0, Read), by(0, Copy)}));
  auto WaitsAfter = [](uint32_t Barriers) {
    return races(
        "copy", {by(0, Copy), by(0, WaitAll, 0, Barriers), by(32, Read, 0, 1)});
  };
  EXPECT_FALSE(WaitsAfter(0));
  EXPECT_TRUE(WaitsAfter(1));
}

} // namespace
} // namespace cudamem
