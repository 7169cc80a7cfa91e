// Lints one translation unit, from the cache where it can.

#ifndef CUDAMEM_TOOL_ENGINE_UNITLINTER_H
#define CUDAMEM_TOOL_ENGINE_UNITLINTER_H

#include "tool/cache/HeaderCache.h"
#include "tool/engine/Planner.h"

namespace cudamem {

/// What the jobs of one call to `Engine::lint` share.
struct Run {
  Store &Disk;
  HeaderCache &Headers;
  Snapshot &Now;
  Eagerness Precompiling;
  bool CachesReports, MayLeak;
  const std::atomic<bool> *Cancelled;
};

struct Outcome {
  Report Result;
  /// Guests that the unit did not include after all.
  std::vector<std::string> Unseen;
  Timings Took;
};

llvm::Expected<Outcome> lintUnit(const Job &Work, const Run &Shared);

} // namespace cudamem

#endif
