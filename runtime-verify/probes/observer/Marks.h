// Fills each new allocation with a word of its own. Where that word is still
// found, nothing has written.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_MARKS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_MARKS_H

#include "runtime-verify/probes/common/Record.h"
#include "runtime-verify/probes/observer/Pointers.h"

namespace cudamem {

void markAllocation(uint64_t Address, uint64_t Bytes);
void forgetMark(uint64_t Address);

/// If \p From is marked, adds how many of its bytes are `unset`, and whether it
/// `endsInMark`, as it does when less than a word is.
void describeUnsetSource(Record &Copy, const Region &From);

/// For the marked allocation at \p Base: whether the list is complete, then
/// the begin and end of each unset part. Empty for any other.
Numbers unsetParts(uint64_t Base);

} // namespace cudamem

#endif
