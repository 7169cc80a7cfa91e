// Follows which of the program's allocations are live.

#ifndef CUDAMEM_RUNTIME_VERIFY_VERDICTS_ALLOCATIONS_H
#define CUDAMEM_RUNTIME_VERIFY_VERDICTS_ALLOCATIONS_H

#include "runtime-verify/verdicts/Evidence.h"

#include <map>

namespace cudamem {

/// The events that allocated, by address.
using Ranges = std::map<int64_t, const Record *>;

/// Takes out of \p Live what \p Event frees. A reset frees all that its GPU's
/// context allocated, but for memory from a pool.
Ranges takeFreed(Ranges &Live, const Record &Event);

} // namespace cudamem

#endif
