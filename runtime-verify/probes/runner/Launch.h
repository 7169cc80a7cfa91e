// A launch to repeat: the finding's witness, or one that the program made.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_LAUNCH_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_LAUNCH_H

#include "runtime-verify/probes/runner/Gpu.h"
#include "runtime-verify/probes/runner/UnsetReads.h"

namespace cudamem {

struct LaunchBuffer {
  /// The offsets known to be touched, and the size; 0 when that is unknown.
  int64_t Lowest = 0, Highest = 0, Bytes = 0;
  /// As in `BufferUse`.
  int64_t NumberBytes = 0;
  bool HoldsReals = false;
  /// Once allocated: its address, and the memory around it.
  CUdeviceptr Address = 0, Begin = 0, End = 0;
  /// When the program made the launch; nothing unless its memory was marked.
  std::optional<UnsetParts> Unset;
};

struct LaunchPointer {
  int64_t Argument, Offset, Buffer, Displacement;
};

struct Launch {
  Numbers Grid, Block;
  int64_t SharedBytes = 0;
  std::vector<std::vector<char>> Arguments;
  std::vector<LaunchPointer> Pointers;
  std::vector<LaunchBuffer> Buffers;

  /// Gives large buffers addresses but no memory, for a kernel that is defused
  /// or will not start.
  void leaveLargeBuffersUnbacked();
  /// Allocates the buffers that have no address yet, with room to spare around
  /// them, and points the arguments at them.
  void allocateBuffers(Gpu &G, bool FromPool = false);
  CUresult start(CUfunction Kernel, CUstream Stream = nullptr);
};

Launch witnessLaunch(const Gpu &G);

/// The first launches of the probe's kernel by the program that differ in more
/// than their addresses. Reports how many there were.
std::vector<Launch> observedLaunches(const Gpu &G);

/// Opts in to \p Bytes of dynamic shared memory.
CUresult optIn(CUfunction Kernel, int64_t Bytes);

int functionAttribute(CUfunction Kernel, CUfunction_attribute Name);

} // namespace cudamem

#endif
