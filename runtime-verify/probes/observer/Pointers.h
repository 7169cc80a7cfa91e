// What the observer can learn of a pointer in the program it sits in.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_POINTERS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_POINTERS_H

#include <cstdint>
#include <optional>
#include <string>

namespace cudamem {

inline void *hostPointer(uint64_t Address) {
  return reinterpret_cast<void *>(Address); // NOLINT(performance-no-int-to-ptr)
}

struct PointerFacts {
  /// "device", "managed", "pinned", "pageable" or "unmapped".
  std::string Space;
  /// Of the allocation, when CUDA made it.
  uint64_t Base = 0, Bytes = 0;
  int Device = 0;
};

PointerFacts describePointer(uint64_t Address);

/// `Rows` rows of `Width` bytes, `Pitch` apart.
struct Region {
  uint64_t Address = 0, Pitch = 0, Width = 0, Rows = 1;

  uint64_t span() const { return Rows ? Pitch * (Rows - 1) + Width : 0; }
};

/// The rows joined, or nothing when they cannot all be read.
std::optional<std::string> readRegion(const Region &R);

/// The bytes of a managed allocation that the host has mapped.
uint64_t bytesOnHost(uint64_t Address, uint64_t Bytes);

} // namespace cudamem

#endif
