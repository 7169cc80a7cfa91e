// A run tells its observers what happens, and they turn that into facts. They
// change nothing that the run computes, so each can be added or tested alone.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_OBSERVERS_H
#define CUDAMEM_ANALYSIS_INTERPRETER_OBSERVERS_H

#include "llvm/ADT/SmallVector.h"

namespace cudamem {

/// What became of a call.
enum class CallKind { Run, Modelled, Unseen, TooDeeplyRecursive };

template <class Observer> class Observers {
public:
  /// They hear of each event in the order in which they were added.
  void add(Observer &New) { All.push_back(&New); }

  template <class Handler, class... Arguments>
  void emit(Handler Event, Arguments &&...Given) const {
    for (Observer *Each : All)
      (Each->*Event)(Given...);
  }

private:
  llvm::SmallVector<Observer *, 8> All;
};

} // namespace cudamem

#endif
