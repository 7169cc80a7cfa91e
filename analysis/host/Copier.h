// What a copy or `memset` does to memory and to the GPU's queues.

#ifndef CUDAMEM_ANALYSIS_HOST_COPIER_H
#define CUDAMEM_ANALYSIS_HOST_COPIER_H

#include "analysis/host/CopyRecords.h"

namespace cudamem {

class Copier {
public:
  Copier(HostCore &H, Devices &Gpus, const Allocations &Buffers,
         PendingWork &Work, CopyRecords &Records)
      : H(H), Gpus(Gpus), Buffers(Buffers), Work(Work), Records(Records) {}

  void copy(const CopyRequest &Request);
  /// The same for `cudaMemset`, which has only a target.
  void set(const CopyRequest &Request);

private:
  std::optional<Direction> directionOf(const CopyRequest &Request);
  /// Queues the copy, and makes the host wait for it if the runtime would.
  CopyWait schedule(const CopyRequest &Request, std::optional<Direction> Way);
  /// The bytes that one end covers, when its rows are \p Pitch apart.
  Value span(const CopyRequest &Request, const Value &Pitch);
  unsigned usedWithin(const Value &Pointer);
  Copy describe(const CopyRequest &Request, Direction Way, const Extent &Range);

  HostCore &H;
  Devices &Gpus;
  const Allocations &Buffers;
  PendingWork &Work;
  CopyRecords &Records;
};

} // namespace cudamem

#endif
