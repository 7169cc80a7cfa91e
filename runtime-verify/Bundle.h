// A plan as a folder that `sh run.sh` carries out.

#ifndef CUDAMEM_RUNTIME_VERIFY_BUNDLE_H
#define CUDAMEM_RUNTIME_VERIFY_BUNDLE_H

#include "runtime-verify/Plan.h"

namespace cudamem {

llvm::Error writePlan(const Plan &P, llvm::StringRef Folder);

/// Leaves the results in the folder, also when there is no GPU.
llvm::Error runBundle(llvm::StringRef Folder, llvm::StringRef CudaPath);

} // namespace cudamem

#endif
