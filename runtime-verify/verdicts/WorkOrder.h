// What CUDA promises about the order of a program's work, from the log of one
// host thread on one GPU.

#ifndef CUDAMEM_RUNTIME_VERIFY_VERDICTS_WORKORDER_H
#define CUDAMEM_RUNTIME_VERIFY_VERDICTS_WORKORDER_H

#include "runtime-verify/probes/common/Record.h"

#include <map>

namespace cudamem {

class WorkOrder {
public:
  /// For each stream, the latest of its events that is surely done.
  using Clock = std::map<std::string, const Record *>;

  /// Takes the next event of the log, and returns what is done when it starts.
  Clock advance(const Record &Event);

  static bool isDone(const Record &Work, const Clock &By);

  /// The latest call that may order work in a way that is not followed, if it
  /// came after \p Work.
  const Record *unfollowedSince(const Record &Work) const;

private:
  Clock startInStream(const Record &Event) const;

  Clock Host;
  std::map<std::string, Clock> Streams, Events;
  /// All that the blocking streams hold.
  Clock Blocking;
  const Record *Unfollowed = nullptr;
};

} // namespace cudamem

#endif
