// How much of the program one host run has seen.

#ifndef CUDAMEM_ANALYSIS_HOST_SIGHT_H
#define CUDAMEM_ANALYSIS_HOST_SIGHT_H

#include "analysis/interpreter/State.h"

namespace cudamem {

class Sight {
public:
  explicit Sight(State &Now) : Now(Now) {}

  /// The path began at `main` and has met no code that we cannot see.
  bool isEverything() const { return !Now.doubts(Doubt::UnseenCode); }
  /// Whether the path may rest on a field that does not fit the object's
  /// buffers.
  bool mayBeImpossible() const { return AssumesObject && Now.facts(); }
  void lose() { Now.raise(Doubt::UnseenCode); }

  bool StartsAtMain = false;
  bool IsScenario = false;
  /// It entered a function from which errors took statements.
  bool RanDamagedCode = false;
  /// It began by setting up an object, of which it then forgot some fields.
  bool AssumesObject = false;
  /// Some path was lost, so nothing is proved by not having seen it.
  bool HasGaps = false;
  /// The run grew so long that it stopped following calls.
  bool WasCutShort = false;
  /// Unseen code may have changed globals before we first looked at them.
  bool GlobalsAreStale = false;
  /// A library has a function of ours, as for a signal, to call at any time.
  bool HasLentCode = false;

private:
  State &Now;
};

} // namespace cudamem

#endif
