#include "analysis/hardware/Lanes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>

namespace cudamem {
namespace {

template <class Function>
Request request(unsigned Width, Function ElementOf,
                LaneMask Active = AllLanes) {
  Request R{.Active = Active, .Width = Width};
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    R.Addresses[Lane] = int64_t(ElementOf(Lane)) * Width;
  return R;
}

Request strided(unsigned Width, int Stride, int Offset = 0) {
  return request(Width, [=](int Lane) { return Offset + Lane * Stride; });
}

TEST(Sectors, CountsTheClassicPatterns) {
  EXPECT_EQ(countSectors(strided(4, 1)), (Cost{4, 4}));
  EXPECT_EQ(countSectors(strided(4, 1, 1)), (Cost{5, 4}));
  EXPECT_EQ(countSectors(strided(4, 2)), (Cost{8, 4}));
  EXPECT_EQ(countSectors(strided(4, 1000)), (Cost{32, 4}));
  EXPECT_EQ(countSectors(strided(4, 0)), (Cost{1, 1}));
  EXPECT_EQ(countSectors(strided(16, 1)), (Cost{16, 16}));
  EXPECT_EQ(countSectors(strided(4, -1, -1)), (Cost{4, 4}));
}

TEST(Sectors, IgnoresInactiveLanes) {
  EXPECT_EQ(countSectors(request(
                4, [](int L) { return L * 64; }, 0b101)),
            (Cost{2, 1}));
}

TEST(Wavefronts, CountsTheClassicPatterns) {
  EXPECT_EQ(countWavefronts(strided(4, 1), Operation::Load), (Cost{1, 1}));
  EXPECT_EQ(countWavefronts(strided(4, 2), Operation::Load), (Cost{2, 1}));
  EXPECT_EQ(countWavefronts(strided(4, 32), Operation::Load), (Cost{32, 1}));
  EXPECT_EQ(countWavefronts(strided(4, 33), Operation::Load), (Cost{1, 1}));
  EXPECT_EQ(countWavefronts(strided(1, 1), Operation::Store), (Cost{1, 1}));
  EXPECT_EQ(countWavefronts(strided(8, 1), Operation::Load), (Cost{2, 2}));
  EXPECT_EQ(countWavefronts(strided(16, 2), Operation::Load), (Cost{8, 4}));
}

TEST(Wavefronts, MergesWideLoadsButNotStores) {
  Request Pairs = request(16, [](int Lane) { return Lane / 2; });
  EXPECT_EQ(countWavefronts(Pairs, Operation::Load).Actual, 2U);
  EXPECT_EQ(countWavefronts(Pairs, Operation::Store).Actual, 4U);
}

TEST(Wavefronts, NamesTheLanesInConflict) {
  Conflict Worst = worstConflict(strided(4, 8, 3), Operation::Load);
  EXPECT_EQ(Worst.Degree, 8U);
  EXPECT_EQ(Worst.Bank, 3U);
  EXPECT_EQ(Worst.Lanes, 0x11111111U);
}

TEST(Broadcasts, CountsDistinctWords) {
  EXPECT_EQ(countBroadcasts(strided(4, 0)), (Cost{1, 1}));
  EXPECT_EQ(countBroadcasts(strided(4, 1)), (Cost{32, 1}));
}

class RandomRequests : public testing::Test {
protected:
  static constexpr int Trials = 3000;

  Request next() {
    unsigned Range = 1U << Random() % 12;
    LaneMask Active = Random() % 2 ? AllLanes : Random() | 1;
    return request(
        1U << Random() % 5, [&](int) { return Random() % Range; }, Active);
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures have to repeat.
  std::mt19937 Random{1};
};

TEST_F(RandomRequests, SectorsAreThoseOfEveryByteInAnyLaneOrder) {
  for (int Trial = 0; Trial < Trials; ++Trial) {
    Request R = next();
    std::set<int64_t> Sectors;
    for (unsigned Lane : lanes(R.Active))
      for (unsigned Byte = 0; Byte < R.Width; ++Byte)
        Sectors.insert((R.Addresses[Lane] + Byte) / SectorBytes);
    Cost Counted = countSectors(R);
    ASSERT_EQ(Counted.Actual, Sectors.size());
    ASSERT_LE(Counted.Ideal, Counted.Actual);
    if (R.Active == AllLanes)
      std::ranges::shuffle(R.Addresses, Random);
    ASSERT_EQ(countSectors(R), Counted);
  }
}

TEST_F(RandomRequests, StoresCostTheBusiestBankOfEveryWordInEachGroup) {
  for (int Trial = 0; Trial < Trials; ++Trial) {
    Request R = next();
    unsigned Group = std::min(WarpSize, 128 / R.Width), Passes = 0;
    for (unsigned First = 0; First < WarpSize; First += Group) {
      std::map<unsigned, std::set<int64_t>> Banks;
      size_t Busiest = 0;
      for (unsigned Lane : lanes(R.Active & firstLanes(Group) << First)) {
        for (unsigned Byte = 0; Byte < R.Width; ++Byte) {
          int64_t Word = (R.Addresses[Lane] + Byte) / BankBytes;
          Banks[Word % BankCount].insert(Word);
          Busiest = std::max(Busiest, Banks[Word % BankCount].size());
        }
      }
      Passes += Busiest;
    }
    ASSERT_EQ(countWavefronts(R, Operation::Store).Actual, Passes);
    ASSERT_LE(countWavefronts(R, Operation::Load).Actual, Passes);
  }
}

} // namespace
} // namespace cudamem
