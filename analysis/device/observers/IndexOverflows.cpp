// Addresses that rest on arithmetic that has wrapped, and how near others come.

#include "analysis/device/observers/Faults.h"

namespace cudamem {

namespace {

class IndexOverflows final : public WarpObserver {
public:
  explicit IndexOverflows(const LaunchView &Launch) : Launch(Launch) {}

  void warpStarted(const WarpPosition &Next, double) override {
    Running = Next;
  }

  void accessed(const AccessEvent &E) override {
    if (!E.isCertainButForData() || !E.Target ||
        Launch.Input.AssumedBlockAxes ||
        (Launch.Input.AssumedGridAxes && !Running.IsFirstBlock))
      return;
    if (E.Made)
      Highest = std::max(Highest, E.Made->Lanes.Addresses[firstLane(E.Active)] /
                                      E.Source.Width);
    const Wrap *Cause = Launch.Wrapped.of(E.Address, E.Active);
    if (Cause && !Found.contains(E.Number))
      Found[E.Number] = {
          faultOf(Launch, E.Source,
                  sampleOf(E.Address, E.Active, E.Source.Width, Running),
                  firstLane(Cause->Lanes & E.Active)),
          describe(*Cause, Launch.Source.Where)};
  }

  void finish(Profile &Out) override {
    Out.HighestIndex = Highest;
    addFaults(Out, Found, Out.Overflows);
  }

private:
  LaunchView Launch;
  WarpPosition Running;
  int64_t Highest = 0;
  std::map<unsigned, IndexOverflow> Found;
};
} // namespace

std::unique_ptr<WarpObserver> observeIndexOverflows(const LaunchView &Launch) {
  return std::make_unique<IndexOverflows>(Launch);
}

} // namespace cudamem
