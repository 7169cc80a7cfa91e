// What an observer may use besides its events.

#ifndef CUDAMEM_ANALYSIS_HOST_OBSERVERS_RUNVIEW_H
#define CUDAMEM_ANALYSIS_HOST_OBSERVERS_RUNVIEW_H

#include "analysis/host/Allocations.h"

namespace cudamem {

struct RunView {
  HostCore &H;
  const Allocations &Buffers;
  const PendingWork &Work;
};

#define OBSERVER(Name)                                                         \
  std::unique_ptr<HostObserver> observe##Name(const RunView &Run);
#include "analysis/host/observers/Observers.def"
/// Writes down what `--trace` shows.
std::unique_ptr<HostObserver> observeForTrace(const RunView &Run);

} // namespace cudamem

#endif
