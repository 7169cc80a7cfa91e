#ifndef CUDAMEM_ANALYSIS_ANALYSIS_H
#define CUDAMEM_ANALYSIS_ANALYSIS_H

#include "analysis/facts/Facts.h"

namespace cudamem {

struct ParsedUnit;

/// Runs the host code, then each launch that it shows, then the other kernels.
Facts gatherFacts(const ParsedUnit &Parsed, const AnalysisOptions &Options);

} // namespace cudamem

#endif
