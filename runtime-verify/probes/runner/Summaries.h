// Boils a trace down to the records that verdicts are drawn from.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_SUMMARIES_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_SUMMARIES_H

#include "runtime-verify/probes/common/Record.h"
#include "runtime-verify/probes/device/Trace.h"

namespace cudamem {

/// A request, and the object that it is for.
struct TracedRequest {
  TraceEntry Entry;
  /// The `site` record of its instruction.
  const Record *Site = nullptr;
  /// Its buffer or variable; empty and of size 0 when that is not known.
  std::string Object;
  int64_t Origin = 0, ObjectBytes = 0;
  /// Tells apart the blocks that are searched for a race.
  unsigned Block = 0;
};

using Trace = std::vector<TracedRequest>;

template <class Visitor> void forEachLane(uint32_t Active, Visitor Visit) {
  for (unsigned Lane = 0; Lane < TraceLanes; ++Lane)
    if (Active >> Lane & 1)
      Visit(Lane);
}

/// The offsets of the active lanes from the 128-byte line of the lowest, which
/// is all that a request's cost depends on.
Numbers patternOf(const uint64_t *Addresses, uint32_t Active);

/// Whether \p R is the very request of \p Probe's witness.
bool repeatsWitness(const TracedRequest &R, const Record &Probe);

/// `requests`: each distinct pattern of each site, and how often it was made.
std::vector<Record> summarisePatterns(const Trace &T);
/// `extent`: the bytes touched of each object.
std::vector<Record> summariseExtents(const Trace &T);
/// `misaligned`: the first address that is no multiple of its width; or else,
/// if there was a request, `aligned`.
std::vector<Record> summariseAlignment(const Trace &T);
/// `lanes`: of the lanes of \p Probe's witness, those that `made` the access,
/// that `matched` the witness's offset, and that were `unwrapped`: a multiple
/// of 2^32 away from it. Nothing if none made it.
std::vector<Record> summariseLanes(const Trace &T, const Record &Probe);
/// `reuse`: the lanes' reads of each object, and their distinct addresses.
std::vector<Record> summariseReuse(const Trace &T);

} // namespace cudamem

#endif
