// A unit is compiled once for each of its commands and targets. Those that its
// code cannot tell apart share a parse.

#ifndef CUDAMEM_TOOL_ENGINE_CONFIGURATIONS_H
#define CUDAMEM_TOOL_ENGINE_CONFIGURATIONS_H

#include "tool/engine/Planner.h"
#include "tool/engine/UnitLinter.h"

namespace cudamem {

struct Configuration {
  const Command *How;
  /// Absent when none is named.
  std::optional<Target> Arch;
};

/// One parse, and the configurations that it stands for.
struct Variant {
  std::vector<Configuration> Alike;
  Report Result;
  Grounds Needs;
};

/// The first has the newest target. A parse that fails is a skip.
std::vector<Variant> lintConfigurations(const UnitPlan &Plan,
                                        llvm::ArrayRef<std::string> HostDirs,
                                        const Run &Shared, Timings &Took);

} // namespace cudamem

#endif
