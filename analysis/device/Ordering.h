// The ways in which a warp may wait for others.

#ifndef CUDAMEM_ANALYSIS_DEVICE_ORDERING_H
#define CUDAMEM_ANALYSIS_DEVICE_ORDERING_H

#include "analysis/device/WarpEvents.h"

namespace cudamem {

class Ordering {
public:
  explicit Ordering(const Observers<WarpObserver> &Events) : Events(Events) {}

  void barrier(const WaitEvent &At, const Frame *In, uint64_t Iteration) {
    Events.emit(&WarpObserver::passedBarrier,
                BarrierEvent{At, nameBarrier(At.Site, In, Iteration)});
  }
  /// Counts one, and gives its name as in `BarrierEvent`.
  uint64_t nameBarrier(const clang::Stmt *Site, const Frame *In,
                       uint64_t Iteration) {
    ++Barriers;
    uint64_t Name = llvm::hash_combine(Site, Iteration);
    for (; In; In = In->Caller)
      Name = llvm::hash_combine(Name, In->CallSite);
    return Name | 2;
  }
  /// Tells the observers what only a model or the sampler knows.
  template <class Handler, class... Arguments>
  void emit(Handler Event, const Arguments &...Given) {
    Events.emit(Event, Given...);
  }
  /// Code ran that may have synchronised the block.
  void possibleBarrier() {
    if (!OnlyStartsCopies)
      Events.emit(&WarpObserver::mayHaveWaitedForCopies);
    if (IsWithinWarp)
      return;
    Events.emit(&WarpObserver::mayHavePassedBarrier);
    Events.emit(&WarpObserver::signalled);
  }
  /// The code being run is known to wait for no other warp.
  bool IsWithinWarp = false;
  /// It is known to wait for no asynchronous copy.
  bool OnlyStartsCopies = false;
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
