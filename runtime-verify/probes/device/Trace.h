// What the instrumented kernel and the runner share.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_DEVICE_TRACE_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_DEVICE_TRACE_H

#include <cstdint>

namespace cudamem {

constexpr unsigned TraceLanes = 32;
constexpr unsigned MaxTracedBlocks = 8;

/// Addresses from here on have no memory, and no GPU hands them out. They stand
/// for buffers that are too large to allocate, each with a span of its own.
constexpr uint64_t UnbackedBegin = 1ULL << 56, UnbackedSpan = 1ULL << 48;

/// `Generic` is an instruction's, and never a recorded request's.
enum class TraceSpace : uint32_t { Global, Shared, Constant, Generic };

/// One instruction of one warp.
struct TraceEntry {
  uint32_t Site, Active, Warp;
  /// How many of the site's requests this one stands for.
  uint32_t Weight;
  /// How many block-wide barriers the warp had passed.
  uint32_t Barriers;
  TraceSpace Space;
  /// The bytes that each lane moves.
  uint32_t Width;
  /// The address of the variable that the instruction accesses, if it has one.
  uint64_t Variable;
  uint64_t Addresses[TraceLanes];
};

struct TraceState {
  TraceEntry *Entries;
  /// Counts, for each site and for each thread of a block.
  uint32_t *Requests, *Barriers;
  uint32_t Capacity, Count;
  /// A site's requests past this many are sampled, ever more thinly.
  uint32_t Unsampled;
  /// Only the traced blocks are launched, each told that it has its place here.
  uint32_t Grid[3], Blocks[MaxTracedBlocks][3];
  /// Threads leave once they have run this long.
  unsigned long long StartTime, Nanoseconds;
  uint32_t CutShort;
  /// Stands in for the null pointers that the kernel loads.
  uint64_t Spare;
};

} // namespace cudamem

#endif
