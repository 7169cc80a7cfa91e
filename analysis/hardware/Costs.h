// When a pattern starts to cost time. The limits were measured on an H100.

#ifndef CUDAMEM_ANALYSIS_HARDWARE_COSTS_H
#define CUDAMEM_ANALYSIS_HARDWARE_COSTS_H

#include "analysis/hardware/Transactions.h"

namespace cudamem {

/// About twice the ideal. Misalignment alone stays well below it.
constexpr double WastefulRatio = 1.9;

inline bool isWasteful(double Actual, double Ideal) {
  return Ideal > 0 && Actual >= WastefulRatio * Ideal;
}

/// Threads that each read a whole record below this size lose no time, as the
/// cache keeps the sectors. At 64 bytes they take 1.4 times as long.
constexpr unsigned CheapLoadRecordBytes = 64;
/// Stores are free up to 16 bytes, and take 4.6 times as long at 32.
constexpr unsigned CheapStoreRecordBytes = 17;

inline unsigned cheapRecordLimit(Operation Op) {
  return Op == Operation::Load ? CheapLoadRecordBytes : CheapStoreRecordBytes;
}

/// An H100 moves 73 sectors, makes 220 passes over shared memory and issues 900
/// warp instructions in a nanosecond. An instruction is about five expressions.
constexpr double PassesPerSector = 3;
constexpr double ExpressionsPerSector = 60;

} // namespace cudamem

#endif
