// Requests that surely happen, and leave an object of known size.

#include "analysis/device/observers/LaunchView.h"
#include "analysis/facts/Shapes.h"

namespace cudamem {

namespace {

class Bounds final : public WarpObserver {
public:
  explicit Bounds(const LaunchView &Launch) : Launch(Launch) {}

  void accessed(const AccessEvent &E) override {
    std::optional<Gap> Unchecked = obstacleTo(E);
    Unjudged = std::max(Unjudged, Unchecked);
    if (!Unchecked)
      check(E, *Launch.Objects.sizeOf(E.Made->Object));
  }
  void called(const Call &, CallKind How) override {
    if (How == CallKind::TooDeeplyRecursive)
      Unjudged = std::max<std::optional<Gap>>(Unjudged, Gap::DeepRecursion);
  }
  void finish(Profile &Out) override {
    Out.BoundsGap = Unjudged;
    llvm::append_range(Out.Overruns, llvm::make_second_range(Found));
  }

private:
  std::optional<Gap> obstacleTo(const AccessEvent &E) const {
    if (E.Unsure || !E.Made || !E.Target)
      return E.Unsure.value_or(Gap::DataDependent);
    if (!E.Made->By.IsFirstBlock && Launch.Input.AssumedGridAxes)
      return Gap::RunTimeShape;
    if (E.Path.Reasons.has(Doubt::Guess) || E.IsPartial)
      return Gap::RunTimeSize;
    if (!Launch.Objects.sizeOf(E.Made->Object))
      return Gap::UnknownBufferSize;
    return std::nullopt;
  }

  void check(const AccessEvent &E, int64_t Bytes) {
    const Request &R = E.Made->Lanes;
    uint64_t Last = Bytes - R.Width;
    LaneMask Outside = Bytes < R.Width ? AllLanes : 0;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Outside |= LaneMask(uint64_t(R.Addresses[Lane]) > Last) << Lane;
    for (unsigned Lane : lanes(Outside & R.Active))
      // Lanes may point into different objects.
      if (!objectOf(R.Addresses[Lane]) && !Found.contains(E.Number))
        Found[E.Number] = {
            E.Number, Launch.Objects.witnessOf(E.Source, *E.Made),
            threadAt(Launch.Input.Launch.Block, E.Made->By.Warp, Lane),
            R.Addresses[Lane]};
  }

  LaunchView Launch;
  /// The first of each access.
  std::map<unsigned, Overrun> Found;
  std::optional<Gap> Unjudged;
};

} // namespace

std::unique_ptr<WarpObserver> observeBounds(const LaunchView &Launch) {
  return std::make_unique<Bounds>(Launch);
}

} // namespace cudamem
