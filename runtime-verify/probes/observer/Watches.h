// Sees the host use the pinned end of an asynchronous copy. Between CUDA calls
// those pages are protected, and the first use of them is logged as a `touch`.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_WATCHES_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_WATCHES_H

#include "runtime-verify/probes/common/Record.h"

namespace cudamem {

/// Takes over SIGSEGV, and passes on the faults that are the program's own.
void startWatching();

/// Lifts the protection, since a CUDA call may use the pages.
void pauseWatches();
void resumeWatches();

/// Starts or ends watches for an event that is logged.
void updateWatches(const Record &Event);

} // namespace cudamem

#endif
