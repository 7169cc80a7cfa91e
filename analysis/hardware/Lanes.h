// Iteration over the lanes of a mask: `for (unsigned Lane : lanes(Mask))`.

#ifndef CUDAMEM_ANALYSIS_HARDWARE_LANES_H
#define CUDAMEM_ANALYSIS_HARDWARE_LANES_H

#include "analysis/hardware/Transactions.h"

#include <bit>

namespace cudamem {

struct LaneRange {
  LaneMask Left;

  LaneRange begin() const { return *this; }
  LaneRange end() const { return {0}; }
  unsigned operator*() const { return std::countr_zero(Left); }
  void operator++() { Left &= Left - 1; }
  bool operator==(const LaneRange &) const = default;
};

inline LaneRange lanes(LaneMask Mask) { return {Mask}; }
inline unsigned firstLane(LaneMask Mask) { return std::countr_zero(Mask); }
inline unsigned laneCount(LaneMask Mask) { return std::popcount(Mask); }
inline LaneMask laneBit(unsigned Lane) { return LaneMask(1) << Lane; }
inline LaneMask firstLanes(uint64_t Count) {
  return Count >= WarpSize ? AllLanes : laneBit(Count) - 1;
}

} // namespace cudamem

#endif
