#include "analysis/host/Timing.h"

namespace cudamem {

void Timings::readClock() {
  endRegion(Mark::Clock);
  for (size_t Index : std::exchange(BetweenEvents, {}))
    Copies[Index].IsTimed = true;
}

void Timings::endRegion(Mark End) {
  for (size_t Index = FirstOfRegion; Start && Index < Copies.size(); ++Index) {
    Copy &Made = Copies[Index];
    if (Start == Mark::Unseen || End == Mark::Unseen)
      // With no clock in sight, only a bare loop of copies looks like one.
      Made.IsTimed = !Made.Loops.empty() && Made.NoLaunchBetween;
    else if (Start == Mark::Event || End == Mark::Event)
      BetweenEvents.push_back(Index);
    else
      Made.IsTimed = true;
  }
  Start = End;
  FirstOfRegion = Copies.size();
}

} // namespace cudamem
