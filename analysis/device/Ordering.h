// The ways in which a warp may wait for others.

#ifndef CUDAMEM_ANALYSIS_DEVICE_ORDERING_H
#define CUDAMEM_ANALYSIS_DEVICE_ORDERING_H

#include "analysis/device/WarpEvents.h"

namespace cudamem {

class Ordering {
public:
  explicit Ordering(const Observers<WarpObserver> &Events) : Events(Events) {}

  void barrier(const clang::Stmt *Site, const Frame *In, uint64_t Iteration) {
    ++Barriers;
    uint64_t Name = llvm::hash_combine(Site, Iteration);
    for (; In; In = In->Caller)
      Name = llvm::hash_combine(Name, In->CallSite);
    Events.emit(&WarpObserver::passedBarrier, BarrierEvent{Site, Name | 1});
  }
  /// Code ran that may have synchronised the block.
  void possibleBarrier() { Events.emit(&WarpObserver::mayHavePassedBarrier); }
  /// An atomic or volatile access, by which a loop can wait for another thread.
  void signal() { ++Signals; }

  uint64_t barriers() const { return Barriers; }
  uint64_t signals() const { return Signals; }

private:
  const Observers<WarpObserver> &Events;
  uint64_t Barriers = 0, Signals = 0;
};

} // namespace cudamem

#endif
