#ifndef CUDAMEM_TOOL_OUTPUT_RESULTS_H
#define CUDAMEM_TOOL_OUTPUT_RESULTS_H

#include "files/Sources.h"
#include "findings/Report.h"
#include "tool/select/Omissions.h"

namespace cudamem {

/// What a run has to say. Every format writes this.
struct Results {
  /// Holds only the findings to show.
  Report Shown;
  Omissions Omitted;
  bool ListsAccesses = false, ListsByPlace = false, ListsCoverage = false;
  /// People get paths relative to the first, CI services to the second.
  std::string WorkingDirectory, RepositoryRoot;
  mutable Sources Files;
};

} // namespace cudamem

#endif
