// Cuts one kernel out of a module, as it is or with calls to the recorder.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_INSTRUMENT_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_INSTRUMENT_H

#include "runtime-verify/probes/runner/Sites.h"

namespace cudamem {

/// The module without its other kernels, which may not assemble.
std::string isolateKernel(const PtxModule &Module, const PtxFunction &Kernel);

/// Likewise, with a call before each of \p Sites, which are numbered in order,
/// and before each of \p Barriers.
std::string instrumentKernel(const PtxModule &Module, const PtxFunction &Kernel,
                             const std::vector<Site> &Sites,
                             const std::vector<PtxInstruction> &Barriers,
                             const PtxModule &Recorder);

} // namespace cudamem

#endif
