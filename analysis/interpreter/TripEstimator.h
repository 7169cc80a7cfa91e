// How many iterations a loop has left, from how its condition closes in.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_TRIPESTIMATOR_H
#define CUDAMEM_ANALYSIS_INTERPRETER_TRIPESTIMATOR_H

#include "analysis/interpreter/Value.h"

#include <optional>

namespace cudamem {

class TripEstimator {
public:
  /// Takes the gap of each test. \p IsNext says that just one iteration has run
  /// since the last.
  void observe(std::optional<Value> NewGap, bool IsNext = true);
  /// For the lane that leaves first, counting the iteration about to start; 0
  /// unless the gap closes evenly.
  uint64_t tripsLeft(LaneMask Active) const;
  /// How far the condition is from failing, if it is an ordering.
  const std::optional<Value> &gap() const { return Gap; }

private:
  std::optional<Value> Gap;
  /// How much of it the last two iterations each closed.
  std::optional<Value> Closing, EarlierClosing;
};

} // namespace cudamem

#endif
