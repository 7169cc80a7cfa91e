// What makes a finding a warning, a note or nothing, and why. When a pattern
// starts to cost time at all is in analysis/hardware/Costs.h.

#ifndef CUDAMEM_CHECKS_THRESHOLDS_H
#define CUDAMEM_CHECKS_THRESHOLDS_H

#include <cstddef>
#include <cstdint>

namespace cudamem::threshold {

// Wasteful accesses.

/// An access whose waste is a smaller share of the kernel's ideal traffic is a
/// note, whatever the others to its array add up to.
constexpr double ShareThatMatters = 0.25;
/// A smaller gain is a note. It is above the tenth that is worth an edit, as
/// the time model is rough.
constexpr double GainThatMatters = 1.2;
/// Below this, a gain would be written as 1.0x.
constexpr double LeastStatedGain = 1.05;
/// What a host loop of unknown length counts as, in ranking.
constexpr uint64_t UsualRepeats = 100;
/// Two-way conflicts are below it.
constexpr double MildRatio = 2.5;
/// Rows, tiles and swizzles have few distances between neighbouring lanes.
constexpr size_t MaxRegularStrides = 12;
/// A shared tile starts to pay at about this many reads of each element.
constexpr double ReuseWorthATile = 32;
/// Fewer warps that share a load are served by the cache.
constexpr unsigned WarpsWorthATile = 4;
/// A warp that shares a shorter row spends more on summing it than it saves.
constexpr double RowWorthAWarp = 128;
/// What is left after a remedy must be no more than this multiple of the ideal.
constexpr double CuredRatio = 1.1;

// Constant memory.

/// On an H100 a loop of such loads slows down with each address.
constexpr double CostlyAddressesInLoop = 8;
/// One load in a streaming kernel is hidden at 8 addresses and costs 2.4x
/// at 32.
constexpr double CostlyAddresses = 24;
/// A warp that makes this many requests is in a loop.
constexpr double LoopRequests = 4;

// Copies and migrations.

/// Flags and counters that a running kernel may change or watch.
constexpr uint64_t SignalBytes = 64;
/// A smaller copy takes no longer than the call that starts it.
constexpr uint64_t TinyCopyBytes = 4096;
/// Of a download that is this many times what is read, little time would be
/// left.
constexpr uint64_t BarelyReadFactor = 16;
/// From here on, an H100 shows a gain from a memset or from pinned memory; up
/// to here, from joining copies.
constexpr uint64_t BulkCopyBytes = 64 * 1024;
/// Joining fewer copies than this is not worth a note.
constexpr uint64_t ManyCopies = 8;
/// Below this, measurements on an H100 showed no steady loss.
constexpr uint64_t CostlyMigrationBytes = 64 * 1024;

// Inputs.

/// An input that needs more than an H100 has is none that a user meets.
constexpr uint64_t DeviceMemoryBytes = uint64_t(80) << 30;

// Shared memory.

/// At or below this share of a multiprocessor's warps, latency shows.
constexpr double LowOccupancy = 0.25;

} // namespace cudamem::threshold

#endif
