// GPU targets and their limits.

#ifndef CUDAMEM_ANALYSIS_HARDWARE_TARGET_H
#define CUDAMEM_ANALYSIS_HARDWARE_TARGET_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>

namespace cudamem {

/// Shared memory that a block may use without opting in to more.
constexpr uint64_t DefaultSharedLimit = 48 * 1024;
constexpr uint64_t ConstantMemoryLimit = 64 * 1024;
constexpr unsigned MaxBlockThreads = 1024;
constexpr unsigned MaxBlockDepth = 64;
constexpr std::array<unsigned, 3> MaxGrid{INT32_MAX, UINT16_MAX, UINT16_MAX};
constexpr unsigned MaxThreadRegisters = 255;
/// What `cudaMallocPitch` rounds rows up to on current GPUs.
inline constexpr int64_t PitchAlignment = 512;

struct Target {
  /// 86 for compute capability 8.6.
  unsigned Capability = 0;
  /// 'a' for one architecture's features, 'f' for a family's, or 0.
  char Suffix = 0;

  auto operator<=>(const Target &) const = default;
  /// Such as "sm_90a".
  std::string name() const;
  uint64_t sharedPerMultiprocessor() const;
  /// The most that a block can opt in to.
  uint64_t sharedPerBlock() const;
  uint64_t staticSharedLimit() const;
  unsigned warpsPerMultiprocessor() const;
  /// Blocks that fit on one multiprocessor, registers aside.
  unsigned residentBlocks(unsigned Threads, uint64_t SharedBytes) const;
};

/// Reads `sm_90`, `sm_90a`, `compute_90` or `90`.
std::optional<Target> parseTarget(llvm::StringRef Name);

/// Oldest first.
llvm::ArrayRef<Target> knownTargets();

/// What code is parsed for when nothing names a target. Without the suffix,
/// Hopper's own kernels compile to nothing.
constexpr Target DefaultTarget{90, 'a'};

} // namespace cudamem

#endif
