// Lints one translation unit in one configuration, from the cache where it can.

#ifndef CUDAMEM_TOOL_ENGINE_UNITLINTER_H
#define CUDAMEM_TOOL_ENGINE_UNITLINTER_H

#include "tool/cache/HeaderCache.h"
#include "tool/engine/Engine.h"
#include "tool/engine/ProjectIndex.h"

namespace cudamem {

/// One parse.
struct Job {
  Unit Source;
  ParseSetup Setup;
  AnalysisOptions Analysis;
  Target Arch;
};

/// What jobs ask about the files around their own, one job at a time.
struct Surroundings {
  Surroundings(Planner &Project, llvm::vfs::FileSystem &Files)
      : Project(Project), Index(Project, Files) {}

  Planner &Project;
  ProjectIndex Index;
  std::mutex Guard;
};

/// What the jobs of one call to `Engine::lint` share.
struct Run {
  Store &Disk;
  HeaderCache &Headers;
  Snapshot &Now;
  Surroundings &Around;
  Eagerness Precompiling;
  bool CachesReports, MayLeak;
  const std::atomic<bool> *Cancelled;
};

/// The files that a report rests on.
struct Grounds {
  /// Of the unit itself, and only of those that its runs entered.
  Dependencies Own, Linked;
};

/// Sets \p Needs, and adds to \p Took.
llvm::Expected<Report> lintUnit(const Job &Work, const Run &Shared,
                                Grounds &Needs, Timings &Took);

} // namespace cudamem

#endif
