#include "runtime-verify/probes/runner/Numbers.h"

#include "gtest/gtest.h"

#include <cstring>

namespace cudamem {
namespace {

constexpr NumberKind Floats{4, true}, Longs{8, false};

std::vector<char> bytesOf(float Number) {
  std::vector<char> Bytes(sizeof Number);
  std::memcpy(Bytes.data(), &Number, sizeof Number);
  return Bytes;
}

TEST(Numbers, DifferWithTheSeedAlone) {
  EXPECT_EQ(randomNumbers(Floats, 99, 1), randomNumbers(Floats, 99, 1));
  EXPECT_FALSE(areAlike(Floats, randomNumbers(Floats, 99, 1),
                        randomNumbers(Floats, 99, 2)));
}

TEST(Numbers, IntegersCanBeIndices) {
  std::vector<uint64_t> Made(99);
  std::memcpy(Made.data(), randomNumbers(Longs, Made.size(), 1).data(),
              Made.size() * sizeof Made[0]);
  EXPECT_EQ(std::ranges::max(Made), 1U);
}

TEST(Numbers, OnlyRealsMayBeRounded) {
  EXPECT_TRUE(areAlike(Floats, bytesOf(1000), bytesOf(1000.01F)));
  EXPECT_FALSE(areAlike(Floats, bytesOf(1000), bytesOf(1010)));
  EXPECT_FALSE(areAlike({4, false}, bytesOf(1000), bytesOf(1000.01F)));
}

} // namespace
} // namespace cudamem
