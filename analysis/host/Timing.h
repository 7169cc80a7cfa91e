// Which copies a program times on their own, as a benchmark of the link does.

#ifndef CUDAMEM_ANALYSIS_HOST_TIMING_H
#define CUDAMEM_ANALYSIS_HOST_TIMING_H

#include "analysis/facts/HostFacts.h"

namespace cudamem {

class Timings {
public:
  explicit Timings(std::vector<Copy> &Copies) : Copies(Copies) {}

  /// Marks a moment, as an event does, which may or may not be for timing.
  void recordEvent() { endRegion(Mark::Event); }
  void readClock();
  /// Code out of sight ran, which may be a timer's.
  void mayReadClock() { endRegion(Mark::Unseen); }
  /// The GPU was given something else to do than a copy.
  void noteWork() { Start.reset(); }

private:
  enum class Mark { Clock, Event, Unseen };
  void endRegion(Mark End);

  std::vector<Copy> &Copies;
  /// What began the region in which there have been only copies.
  std::optional<Mark> Start;
  size_t FirstOfRegion = 0;
  /// Copies between events, which are timed if the program asks how long.
  std::vector<size_t> BetweenEvents;
};

} // namespace cudamem

#endif
