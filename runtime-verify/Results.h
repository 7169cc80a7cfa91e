// What a run of a bundle recorded, and the verdicts that follow from it.

#ifndef CUDAMEM_RUNTIME_VERIFY_RESULTS_H
#define CUDAMEM_RUNTIME_VERIFY_RESULTS_H

#include "runtime-verify/Plan.h"

namespace cudamem {

/// Gives each finding of \p R, for which \p P was made, its verdict; a refuted
/// one loses its fix. Fails when \p Text is not what a run writes.
llvm::Error applyResults(Report &R, const Plan &P, const std::string &Text);

} // namespace cudamem

#endif
