// Reads a launch's shapes and arguments, and records it as a fact and as an
// input for the device's run.

#ifndef CUDAMEM_ANALYSIS_HOST_LAUNCHRECORDER_H
#define CUDAMEM_ANALYSIS_HOST_LAUNCHRECORDER_H

#include "analysis/host/Launches.h"

namespace cudamem {

struct PassedPointer {
  Value Pointer;
  const clang::ParmVarDecl *Parameter;
  bool IsConst;
};

/// What one of the kernels that a launch may run is given.
struct RecordedLaunch {
  /// Null when we do not know it.
  const clang::FunctionDecl *Kernel;
  /// An index into `Facts::Launches`, unless the kernel is out of sight.
  std::optional<unsigned> Index;
  /// The object of each of its buffers, or 0.
  std::vector<ObjectId> Buffers;
  std::vector<PassedPointer> Pointers;
  std::array<Value, 3> Grid, Block;
  /// For each parameter that is a scalar.
  std::vector<Value> Scalars;
};

/// \p Function is the object of the kernel.
RecordedLaunch recordLaunch(Runtime &Cuda, const LaunchRequest &Request,
                            ObjectId Function);

} // namespace cudamem

#endif
