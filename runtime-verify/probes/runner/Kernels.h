// Finds the kernel of a finding among those that nvcc made. The two compilers
// mangle internal linkage, lambdas and some templates differently.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_KERNELS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_KERNELS_H

#include "runtime-verify/probes/runner/Ptx.h"

namespace cudamem {

/// Alike for both compilers' symbols. One that is not mangled stays as it is.
std::string demangle(const std::string &Symbol);

/// The kernels that \p Symbol may stand for: one, unless they differ only in
/// the numbers of their lambdas.
std::vector<const PtxFunction *> findKernels(const PtxModule &Module,
                                             const std::string &Symbol);

} // namespace cudamem

#endif
