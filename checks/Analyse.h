#ifndef CUDAMEM_CHECKS_ANALYSE_H
#define CUDAMEM_CHECKS_ANALYSE_H

#include "analysis/facts/AnalysisOptions.h"
#include "findings/Report.h"

namespace cudamem {

struct ParsedUnit;

/// Runs every check on a parse. The report has one unit, of which
/// only `File` and `HasMain` are filled.
Report analyse(const ParsedUnit &Parsed, const AnalysisOptions &Options);

} // namespace cudamem

#endif
