// How per-thread arrays are indexed, which decides whether registers hold them.

#include "analysis/device/observers/LaunchView.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cudamem {

namespace {

class LocalArrays final : public WarpObserver {
public:
  explicit LocalArrays(const LaunchView &Launch) : Launch(Launch) {}

  void subscripted(const SubscriptEvent &E) override {
    const auto *Array = dyn_cast<VarDecl>(E.Array.Declaration);
    if (E.Array.Kind != Storage::Stack || !Array ||
        !Array->getType()->isArrayType())
      return;
    Use &Seen = Uses[Array];
    Seen.Requests += E.Weight;
    Seen.IsIndexedByLane |= !E.Index.isUniform(E.Active);
    // The only index into a dimension of one element is 0.
    if (E.Index.IsRuntime && !Seen.DynamicIndex && E.dimension() != 1U)
      Seen.DynamicIndex = E.Site;
  }
  void finish(Profile &Out) override {
    Program &Source = Launch.Source;
    for (const auto &[Array, Seen] : Uses) {
      const auto *Owner = dyn_cast<FunctionDecl>(Array->getDeclContext());
      if (!Owner || isInLibrary(Array))
        continue;
      LocalArray Described{Array->getNameAsString(), plainName(Owner),
                           Source.Where.of(Array),
                           uint64_t(Source.Types.size(Array->getType()))};
      Described.Requests = Seen.Requests;
      Described.IsIndexedByLane = Seen.IsIndexedByLane;
      if (Seen.DynamicIndex)
        Described.DynamicIndex = Source.Where.of(Seen.DynamicIndex);
      Out.LocalArrays.push_back(std::move(Described));
    }
  }

private:
  struct Use {
    const Expr *DynamicIndex = nullptr;
    bool IsIndexedByLane = false;
    double Requests = 0;
  };

  LaunchView Launch;
  llvm::MapVector<const VarDecl *, Use> Uses;
};

} // namespace

std::unique_ptr<WarpObserver> observeLocalArrays(const LaunchView &Launch) {
  return std::make_unique<LocalArrays>(Launch);
}

} // namespace cudamem
