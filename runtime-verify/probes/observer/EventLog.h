// The observer's log. Each event is written at once, with the calls that led to
// it, so that a crash or the time limit loses nothing.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_EVENTLOG_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_EVENTLOG_H

#include "runtime-verify/probes/common/Record.h"

namespace cudamem {

/// Appends to the file that the environment names in CUDAMEM_EVENTS.
void logEvent(Record Event);

/// Whether the log has reached its limit, and takes no more.
bool isEventLogFull();

/// Logs a crash of the program before it takes its course.
void logFatalSignals();

} // namespace cudamem

#endif
