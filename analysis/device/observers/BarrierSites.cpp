// The barriers that some warp reaches, for the coverage.

#include "analysis/device/observers/LaunchView.h"

namespace cudamem {

namespace {

class BarrierSites final : public WarpObserver {
public:
  explicit BarrierSites(const LaunchView &Launch)
      : Where(Launch.Source.Where) {}

  void passedBarrier(const BarrierEvent &E) override { Sites.insert(E.Site); }

  void finish(Profile &Out) override {
    for (const clang::Stmt *Site : Sites)
      if (Site && !Where.isInLibrary(Site))
        Out.Barriers.push_back(Where.of(Site));
  }

private:
  Places &Where;
  llvm::SmallSetVector<const clang::Stmt *, 4> Sites;
};
} // namespace

std::unique_ptr<WarpObserver> observeBarrierSites(const LaunchView &Launch) {
  return std::make_unique<BarrierSites>(Launch);
}

} // namespace cudamem
