// What one memory instruction of one warp costs: 32-byte sectors in global
// memory, passes (wavefronts) over the 32 banks in shared memory.

#ifndef CUDAMEM_ANALYSIS_HARDWARE_TRANSACTIONS_H
#define CUDAMEM_ANALYSIS_HARDWARE_TRANSACTIONS_H

#include <array>
#include <cstdint>

namespace cudamem {

constexpr unsigned WarpSize = 32;
constexpr unsigned SectorBytes = 32;
constexpr unsigned BankCount = 32;
constexpr unsigned BankBytes = 4;
/// No instruction moves more than this for one lane, but for those below.
constexpr unsigned MaxAccessBytes = 16;
/// The size and addresses of a bulk copy are multiples of this.
constexpr int64_t BulkCopyUnit = 16;
/// From sm_100 on, loads and stores of global memory can be this wide.
constexpr unsigned WideAccessBytes = 32;
constexpr unsigned FirstWideCapability = 100;

/// Bit `i` stands for lane `i`.
using LaneMask = uint32_t;
constexpr LaneMask AllLanes = ~LaneMask(0);

enum class Space { Global, Shared, Constant, Local };
enum class Operation { Load, Store, Atomic };

/// One instruction of one warp.
struct Request {
  /// Bytes from an origin aligned to 256. Those of inactive lanes mean nothing.
  std::array<int64_t, WarpSize> Addresses{};
  LaneMask Active = 0;
  /// Bytes that each lane moves: 1, 2, 4, 8, 16 or 32.
  unsigned Width = 0;
};

struct Cost {
  unsigned Actual = 0;
  unsigned Ideal = 0;
  bool operator==(const Cost &) const = default;
};

inline int64_t sectorOf(int64_t Address) { return Address >> 5; }
inline unsigned bankOf(int64_t Address) { return (Address >> 2) & 31; }

Cost countSectors(const Request &R);
/// The cache looks up each line of 128 bytes apart.
unsigned countLines(const Request &R);
Cost countWavefronts(const Request &R, Operation Op);
/// Constant memory serves one address at a time.
Cost countBroadcasts(const Request &R);
/// The count that applies to \p In, which is not `Local`.
Cost costOf(const Request &R, Space In, Operation Op);

/// The lanes that queue on the busiest bank.
struct Conflict {
  LaneMask Lanes = 0;
  unsigned Bank = 0;
  unsigned Degree = 0;
};
Conflict worstConflict(const Request &R, Operation Op);

} // namespace cudamem

#endif
