// The targets that a command line names. nvcc compiles for a virtual target,
// which sets `__CUDA_ARCH__`, and the code runs on a real one, which sets the
// limits.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_TARGETFLAGS_H
#define CUDAMEM_ANALYSIS_FRONTEND_TARGETFLAGS_H

#include "analysis/hardware/Target.h"

#include <map>
#include <vector>

namespace cudamem {

/// The values of the flags, as written.
struct TargetFlags {
  /// Of the last `-arch`.
  std::string Arch;
  /// Of each `-code`, `-gencode` and `--offload-arch`.
  std::vector<std::string> Codes, Pairs, Offloads;

  bool operator==(const TargetFlags &) const = default;
};

struct BuildTargets {
  /// For each real target, the virtual one.
  std::map<Target, Target> CompiledAs;
  std::vector<std::string> Unknown;
};

/// What `-arch=all` stands for depends on \p ToolkitVersion. `-arch=native`
/// names no target.
BuildTargets targetsOf(const TargetFlags &Flags, unsigned ToolkitVersion);

} // namespace cudamem

#endif
