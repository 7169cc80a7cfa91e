// The parameter of the kernel that repeats one request many times.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_DEVICE_REPLAY_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_DEVICE_REPLAY_H

#include "runtime-verify/probes/device/Trace.h"

namespace cudamem {

/// A request lies in at most one 128-byte line for each lane.
constexpr unsigned ReplayLineBytes = 128;
constexpr unsigned ReplayRounds = 64;

struct ReplayRequest {
  TraceSpace Space;
  uint32_t Width, IsStore, Active;
  uint32_t Offsets[TraceLanes];
  /// Each request to global memory has a part of `Memory` this large.
  uint32_t Footprint;
  /// 0, which the compiler cannot know, so it keeps every access.
  uint32_t Drift;
  char *Memory;
};

} // namespace cudamem

#endif
