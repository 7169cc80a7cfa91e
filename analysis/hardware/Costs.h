// When a pattern starts to cost time. The limits were measured on an H100.

#ifndef CUDAMEM_ANALYSIS_HARDWARE_COSTS_H
#define CUDAMEM_ANALYSIS_HARDWARE_COSTS_H

#include "analysis/hardware/Transactions.h"

#include <algorithm>

namespace cudamem {

/// About twice the ideal. Misalignment alone stays well below it.
constexpr double WastefulRatio = 1.9;

inline bool isWasteful(double Actual, double Ideal) {
  return Ideal > 0 && Actual >= WastefulRatio * Ideal;
}

/// Threads that each read a whole record below this size lose no time, as the
/// cache keeps the sectors. At 64 bytes they take 1.4 times as long.
constexpr unsigned CheapLoadRecordBytes = 64;
/// Stores are free up to 16 bytes, and take 4.6 times as long at 32, unless
/// those are two vectors.
constexpr unsigned CheapStoreRecordBytes = 17;

inline unsigned cheapRecordLimit(Operation Op, unsigned Width) {
  return Op == Operation::Load ? CheapLoadRecordBytes
                               : std::max(CheapStoreRecordBytes, 2 * Width + 1);
}

} // namespace cudamem

#endif
