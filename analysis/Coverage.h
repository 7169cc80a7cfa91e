#ifndef CUDAMEM_ANALYSIS_COVERAGE_H
#define CUDAMEM_ANALYSIS_COVERAGE_H

#include "analysis/facts/Facts.h"
#include "analysis/sites/Program.h"

namespace cudamem {

/// Lists the device code that no run will reach, and the settings that none
/// will use.
void noteCoverage(Program &Source, Facts &Out);

} // namespace cudamem

#endif
