// Searches a trace for threads that miss a barrier or a masked intrinsic.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_ARRIVALS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_ARRIVALS_H

#include "runtime-verify/probes/runner/Summaries.h"

namespace cudamem {

/// \p T is of one block of \p Threads. It has each barrier and masked
/// intrinsic, of which the flagged are `first`, and the requests of the
/// `second` line, where the absent threads are expected.
///
/// `not-in-mask`: a thread that leaves itself out. `missed`: a thread that
/// waits and one that does not come, but waits `elsewhere` or else goes on.
/// `arrivals`: the `count` of flagged requests, and whether any thread was
/// `absent` from one, if only because it had exited.
std::vector<Record> summariseArrivals(const Trace &T, uint32_t Threads,
                                      bool IsCutShort);

} // namespace cudamem

#endif
