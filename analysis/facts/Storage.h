#ifndef CUDAMEM_ANALYSIS_FACTS_STORAGE_H
#define CUDAMEM_ANALYSIS_FACTS_STORAGE_H

#include <cstdint>

namespace cudamem {

/// Where an object lives.
enum class Storage : uint8_t {
  Stack,
  Static,
  Heap,
  Pinned,
  Managed,
  /// From `cudaMalloc` and its kin.
  Device,
  /// From `cudaMallocAsync` or a memory pool.
  Pool,
  DeviceVariable,
  Constant,
  Shared,
  /// Given to an entry point by a caller that we cannot see.
  Foreign,
  /// Behind a pointer of unknown origin, so it may be any escaped object.
  External,
  /// One of a known set of objects.
  Alias,
  /// No memory at all: a function, a dynamic type or our own bookkeeping.
  Abstract,
};

inline bool isPageable(Storage S) { return S <= Storage::Heap; }
inline bool isOnHost(Storage S) { return S <= Storage::Pinned; }
inline bool isOnDevice(Storage S) {
  return S >= Storage::Device && S <= Storage::Constant;
}

} // namespace cudamem

#endif
