// A collective's temporary storage that is used twice with no barrier between.

#include "analysis/device/observers/LaunchView.h"
#include "analysis/facts/Shapes.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

class ScratchUses final : public WarpObserver {
public:
  explicit ScratchUses(const LaunchView &Launch) : Launch(Launch) {}

  void warpStarted(const WarpPosition &, double) override { Last = nullptr; }
  void passedBarrier(const BarrierEvent &) override { Last = nullptr; }
  void mayHavePassedBarrier() override { Last = nullptr; }

  void usingScratch(const ScratchEvent &E) override {
    Places &Where = Launch.Source.Where;
    if (Last && Address == E.Address &&
        warpsOf(Launch.Input.Launch.Block) > 1 && !Found.contains(E.Site))
      Found[E.Site] = {
          {Where.of(E.Site), plainName(E.Function)},
          Where.of(Last),
          identifierOf(Launch.Objects.declarationOf(objectOf(Address))).str()};
  }
  void usedScratch(const ScratchEvent &E) override {
    Last = E.Site;
    Address = E.Address;
  }

  void finish(Profile &Out) override {
    llvm::append_range(Out.Block.ScratchReuses, llvm::make_second_range(Found));
  }

private:
  LaunchView Launch;
  /// The latest use since a barrier, or null.
  const Expr *Last = nullptr;
  int64_t Address = 0;
  llvm::MapVector<const Expr *, HastyUse> Found;
};
} // namespace

std::unique_ptr<WarpObserver> observeScratchUses(const LaunchView &Launch) {
  return std::make_unique<ScratchUses>(Launch);
}

} // namespace cudamem
