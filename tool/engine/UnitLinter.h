// Lints one translation unit in one configuration, from the cache where it can.

#ifndef CUDAMEM_TOOL_ENGINE_UNITLINTER_H
#define CUDAMEM_TOOL_ENGINE_UNITLINTER_H

#include "tool/cache/HeaderCache.h"
#include "tool/engine/Engine.h"

namespace cudamem {

/// One parse.
struct Job {
  Unit Source;
  ParseSetup Setup;
  AnalysisOptions Analysis;
};

/// What the jobs of one call to `Engine::lint` share.
struct Run {
  Store &Disk;
  HeaderCache &Headers;
  Snapshot &Now;
  Eagerness Precompiling;
  bool CachesReports, MayLeak;
  const std::atomic<bool> *Cancelled;
};

/// Sets \p Needs to the files that the report rests on, and adds to \p Took.
llvm::Expected<Report> lintUnit(const Job &Work, const Run &Shared,
                                Dependencies &Needs, Timings &Took);

} // namespace cudamem

#endif
