// Searches a trace for a read of bytes that nothing has written.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_UNSETREADS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_UNSETREADS_H

#include "runtime-verify/probes/runner/Summaries.h"

#include <optional>

namespace cudamem {

/// The bytes of an object that are unset when a kernel starts.
struct UnsetParts {
  /// There are no others.
  bool IsComplete = false;
  /// The begin and end of each part.
  Numbers Bounds;
};

/// \p T has the flagged reads, and each request that `stores`. A read that nvcc
/// has moved to another line may show the fault, but is not counted.
///
/// `unset-read`: the first flagged read of an unset word that no store came
/// before. Or else `reads`: their `count`, whether the object was `marked` and
/// `allSet` at the start, and whether some were `unclear`.
Record summariseUnsetReads(const Trace &T,
                           const std::optional<UnsetParts> &AtStart);

} // namespace cudamem

#endif
