// Describes the streams of the program's work, and the calls that order it.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_STREAMS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_STREAMS_H

#include "runtime-verify/probes/common/Record.h"
#include "runtime-verify/probes/observer/Calls.h"

namespace cudamem {

/// \p Given, or for null the default stream that the call stands for.
CUstream actualStream(CUstream Given, const CUpti_CallbackData &Data);

/// That of the runtime's copy or fill \p Name.
CUstream streamOfTransfer(const std::string &Name,
                          const CUpti_CallbackData &Data);

/// Adds the `stream`, which is "legacy" or a number, and whether it is
/// `blocking`. The stream must be valid.
void describeStream(Record &Event, CUstream Stream);

/// Whether the runtime's or driver's call \p Name may order work.
bool mayOrder(const std::string &Name);

/// For such a call of the runtime that has succeeded: the `record` of an
/// `event` in a stream, a `stream-wait` for one, a `host-wait` for an event, a
/// stream or else everything, or `unfollowed`.
Record describeOrdering(const std::string &Name,
                        const CUpti_CallbackData &Data);

} // namespace cudamem

#endif
