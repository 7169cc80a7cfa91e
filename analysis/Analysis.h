#ifndef CUDAMEM_ANALYSIS_ANALYSIS_H
#define CUDAMEM_ANALYSIS_ANALYSIS_H

#include "analysis/facts/Facts.h"

namespace cudamem {

struct ParsedUnit;
class ProjectFiles;

/// Runs the host code, then each launch that it shows, then the other kernels.
/// Without \p Project, no run leaves the unit.
Facts gatherFacts(const ParsedUnit &Parsed, const AnalysisOptions &Options,
                  ProjectFiles *Project = nullptr);

} // namespace cudamem

#endif
