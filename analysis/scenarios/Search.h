// Runs entry points again with concrete inputs, for the faults that unknown
// sizes hide.

#ifndef CUDAMEM_ANALYSIS_SCENARIOS_SEARCH_H
#define CUDAMEM_ANALYSIS_SCENARIOS_SEARCH_H

#include "analysis/scenarios/ScenarioRunner.h"

namespace cudamem {

/// Adds an inquiry for each graph, and marks the sites that the budget did not
/// reach.
void searchForFaults(const ScenarioTools &With,
                     llvm::ArrayRef<InputGraph> Graphs, Facts &Out);

} // namespace cudamem

#endif
