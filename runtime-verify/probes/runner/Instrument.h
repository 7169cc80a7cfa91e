// Cuts one kernel out of a module, as it is or with calls to the recorder.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_INSTRUMENT_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_INSTRUMENT_H

#include "runtime-verify/probes/runner/Sites.h"

#include <set>

namespace cudamem {

/// The module without its other kernels, which may not assemble.
std::string isolateKernel(const PtxModule &Module, const PtxFunction &Kernel);

/// Whether \p I reads `blockIdx` or `gridDim`.
bool readsGrid(const PtxInstruction &I);

struct Hooks {
  /// Recorded under their numbers, which are their places here.
  std::vector<Site> Sites;
  std::vector<PtxInstruction> Barriers, GridReads;
  /// As in `Site`. Null, as read from the probe's zeroed memory, is replaced by
  /// the address of a spare buffer.
  std::set<std::pair<size_t, std::string>> LoadedPointers;
  /// Kept from faulting, once recorded: an address is rounded down to the
  /// access's width, and one without memory is replaced.
  std::vector<Site> Defused;
  /// Kept from hanging, once recorded: a barrier takes threads that come apart,
  /// and an intrinsic waits for no lane that is not there.
  std::vector<Site> Meetings;
};

/// Likewise, with the hooks in it.
std::string instrumentKernel(const PtxModule &Module, const PtxFunction &Kernel,
                             const Hooks &Added, const PtxModule &Recorder);

} // namespace cudamem

#endif
