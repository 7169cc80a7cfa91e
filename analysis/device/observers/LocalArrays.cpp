// How per-thread arrays are indexed, which decides whether registers hold them.

#include "analysis/device/observers/LaunchView.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cudamem {

namespace {

/// The comparisons that \p Index is made of, if it holds nothing else but
/// constants and counters that start at one.
std::optional<unsigned> comparisonsIn(const Expr *Index, unsigned Depth = 0) {
  constexpr unsigned Deepest = 8;
  Index = Index->IgnoreParenCasts();
  if (isa<IntegerLiteral>(Index))
    return 0;
  if (const auto *Name = dyn_cast<DeclRefExpr>(Index)) {
    const auto *Local = dyn_cast<VarDecl>(Name->getDecl());
    return Local && !isa<ParmVarDecl>(Local) && Local->getInit() &&
                   Depth < Deepest
               ? comparisonsIn(Local->getInit(), Depth + 1)
               : std::nullopt;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(Index);
  if (!Binary || Binary->isComparisonOp())
    return Binary ? std::optional(1U) : std::nullopt;
  auto Left = comparisonsIn(Binary->getLHS(), Depth + 1);
  auto Right = Left ? comparisonsIn(Binary->getRHS(), Depth + 1) : Left;
  return Right ? std::optional(*Left + *Right) : Right;
}

/// ptxas picks among up to eight registers with predicates.
bool picksAmongFew(const Expr *Index) {
  unsigned Comparisons = comparisonsIn(Index).value_or(0);
  return Comparisons && Comparisons <= 3;
}

class LocalArrays final : public WarpObserver {
public:
  explicit LocalArrays(const LaunchView &Launch) : Launch(Launch) {}

  void subscripted(const SubscriptEvent &E) override {
    const auto *Array = dyn_cast<VarDecl>(E.Array.Declaration);
    if (E.Array.Kind != Storage::Stack || !Array ||
        !Array->getType()->isArrayType())
      return;
    Use &Seen = Uses[Array];
    QualType Element = E.Site->getType();
    Seen.Requests +=
        E.Weight * (Element->isRecordType()
                        ? llvm::divideCeil(Launch.Source.Types.size(Element),
                                           MaxAccessBytes)
                        : 1);
    Seen.IsIndexedByLane |= !E.Index.isUniform(E.Active);
    // The only index into a dimension of one element is 0.
    if (E.Index.IsRuntime && !Seen.DynamicIndex && E.dimension() != 1U &&
        !picksAmongFew(E.Site->getIdx()))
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
