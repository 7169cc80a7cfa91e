// From single executions of a copy to a verdict on its line. A verdict has to
// hold for every execution that one chain of calls leads to.

#ifndef CUDAMEM_CHECKS_COPYVERDICTS_H
#define CUDAMEM_CHECKS_COPYVERDICTS_H

#include "analysis/facts/HostFacts.h"

namespace cudamem {

enum class CopyFault {
  Unchanged,
  FreshBuffer,
  Bounce,
  Overwritten,
  OverwrittenByKernel,
  NeverRead
};

struct CopyVerdict {
  CopyFault Fault = CopyFault::Unchanged;
  /// An execution that shows the fault, and the copy that makes it needless,
  /// which for one that is not read is itself.
  const Copy *Example = nullptr, *Other = nullptr;
  /// The loop in which one execution would do: the first, or for `Overwritten`
  /// the last. Null when none is needed.
  const LoopVisit *Loop = nullptr;
  /// The loop uses neither buffer before its first copy.
  bool CanPrecedeLoop = false;
  /// All copies of the first iteration are needed, as for several buffers.
  bool NeedsFirstIteration = false;
  /// The step of the example's chain at which to report it.
  size_t Depth = 0;
};

/// The executions of each copy, by the calls that lead to it.
std::vector<std::vector<const Copy *>> groupCopies(const HostFacts &All);

std::vector<CopyVerdict> judgeCopies(const HostFacts &All);

} // namespace cudamem

#endif
