// Searches a trace for two accesses to the same bytes that nothing orders.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_RACES_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_RACES_H

#include "runtime-verify/probes/runner/Summaries.h"

namespace cudamem {

/// \p Between is "lanes", "warps" or "blocks", or "copy" for an asynchronous
/// copy and any thread of its block.
///
/// `race`: the first such pair of the two accesses. Or else `made`: how many
/// requests each made, whether they `met` at some bytes all the same, and
/// whether they race `elsewhere`, between other threads than those asked for.
Record summariseRaces(const Trace &T, const std::string &Between);

} // namespace cudamem

#endif
