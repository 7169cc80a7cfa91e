// A launch: what the kernel is given, and what it may do to it.

#ifndef CUDAMEM_ANALYSIS_HOST_LAUNCHES_H
#define CUDAMEM_ANALYSIS_HOST_LAUNCHES_H

#include "analysis/host/Runtime.h"

namespace cudamem {

struct LaunchRequest {
  const clang::Expr *Site;
  Value Kernel;
  /// The addresses of two `dim3`.
  Value Grid, Block;
  Value SharedBytes, Stream;
  /// The address and type of each argument.
  llvm::SmallVector<std::pair<Value, clang::QualType>> Arguments;
  /// In place of those, an array of pointers to them.
  std::optional<Value> ArgumentArray;
};

void launchKernel(Runtime &Cuda, const LaunchRequest &Request);

} // namespace cudamem

#endif
