// Which copies a program times on their own, as a benchmark of the link does.

#include "analysis/host/observers/RunView.h"

namespace cudamem {

namespace {

class Timings final : public HostObserver {
public:
  explicit Timings(const RunView &Run) : Copies(Run.H.Out.Copies) {}

  void markedTime(TimeMark End) override {
    for (size_t Index = FirstOfRegion; Start && Index < Copies.size();
         ++Index) {
      Copy &Made = Copies[Index];
      if (Start == TimeMark::Unseen || End == TimeMark::Unseen)
        // With no clock in sight, only a bare loop of copies looks like one.
        Made.IsTimed = !Made.Loops.empty() && Made.NoLaunchBetween;
      else if (Start == TimeMark::Event || End == TimeMark::Event)
        BetweenEvents.push_back(Index);
      else
        Made.IsTimed = true;
    }
    Start = End;
    FirstOfRegion = Copies.size();
    if (End == TimeMark::Clock)
      for (size_t Index : std::exchange(BetweenEvents, {}))
        Copies[Index].IsTimed = true;
  }
  void launched(const LaunchEvent &) override { Start.reset(); }
  void gaveWork() override { Start.reset(); }

private:
  std::vector<Copy> &Copies;
  /// What began the region in which there have been only copies.
  std::optional<TimeMark> Start;
  size_t FirstOfRegion = 0;
  /// Copies between events, which are timed if the program asks how long.
  std::vector<size_t> BetweenEvents;
};

} // namespace

std::unique_ptr<HostObserver> observeTimings(const RunView &Run) {
  return std::make_unique<Timings>(Run);
}

} // namespace cudamem
