// Whether each index into a shared array stays within its dimension, without
// which longer rows would change what the kernel does.

#include "analysis/device/observers/LaunchView.h"

namespace cudamem {

namespace {

class RowIndices final : public WarpObserver {
public:
  explicit RowIndices(const LaunchView &Launch) : Launch(Launch) {}

  void subscripted(const SubscriptEvent &E) override {
    if (E.Array.Kind != Storage::Shared ||
        &Launch.Source.Where.beside(E.Site) != &Launch.Source.Where)
      return;
    uint64_t Highest = 0;
    for (unsigned Lane : lanes(E.Active))
      Highest = std::max<uint64_t>(Highest, E.Index.at(Lane));
    Launch.Source.StaysInRow.try_emplace(E.Site->getRBracketLoc(), true)
        .first->second &= Highest < E.dimension().value_or(0) &&
                          !(E.Active & E.Index.Unknown) && !E.Index.StandIns;
  }

private:
  LaunchView Launch;
};

} // namespace

std::unique_ptr<WarpObserver> observeRowIndices(const LaunchView &Launch) {
  return std::make_unique<RowIndices>(Launch);
}

} // namespace cudamem
