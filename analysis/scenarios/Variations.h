// The scenarios that vary a round one. `Scenario::Kind` says what each is for.
// Each function gives none when there is nothing new to try.

#ifndef CUDAMEM_ANALYSIS_SCENARIOS_VARIATIONS_H
#define CUDAMEM_ANALYSIS_SCENARIOS_VARIATIONS_H

#include "analysis/scenarios/Family.h"

namespace cudamem {

std::vector<Scenario> raggedScenarios(const Family &Of);
std::vector<Scenario> smallScenarios(const Family &Of);
/// The large one, and then the larger one if the checks allow it.
std::vector<Scenario> largeScenarios(const Family &Of);
std::vector<Scenario> namedScenarios(const Family &Of);
std::vector<Scenario> scenariosPastLimits(const Family &Of);
/// Those that would most likely clear an overrun come first.
std::vector<Scenario> challenges(const Family &Of, const Valuation &Failing,
                                 InputSet Inputs, InputSet OfBuffer,
                                 bool TriesTiny);

/// Each size that can be doubled is.
Valuation doubled(const Family &Of);
/// Each of \p Inputs times at least \p Factor; absent if the checks refuse
/// that.
std::optional<Valuation> scaled(const Family &Of, InputSet Inputs,
                                double Factor);

/// \p Values with \p Inputs as small as the program's checks allow, and with
/// \p MustLaunch its launches too.
Valuation smallest(const Family &Of, Valuation Values, InputSet Inputs,
                   bool MustLaunch);

} // namespace cudamem

#endif
