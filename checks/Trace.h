#ifndef CUDAMEM_CHECKS_TRACE_H
#define CUDAMEM_CHECKS_TRACE_H

#include "analysis/facts/Facts.h"

namespace cudamem {

/// What `--trace` shows: the notes of the runs, and the facts that came of
/// them.
std::vector<TraceLine> traceOf(const Facts &All);

} // namespace cudamem

#endif
