#include "analysis/device/observers/RaceSearch.h"

#include "analysis/device/observers/Discards.h"
#include "analysis/device/observers/Faults.h"
#include "analysis/facts/Budgets.h"
#include "analysis/syntax/Walk.h"

using namespace clang;

namespace cudamem {

namespace {

bool isSameWarp(const OrderedUse &A, const OrderedUse &B) {
  return A.Made.By.Warp == B.Made.By.Warp && A.Made.By.Block == B.Made.By.Block;
}

/// The right side of the assignment that \p Store is the target of, or null.
const Expr *valueOf(const AccessSource &Store) {
  const Expr *Stored = nullptr;
  walkFunction(Store.Function, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    if (const auto *Assignment = dyn_cast<BinaryOperator>(S);
        Assignment && Assignment->getLHS() == Store.Expression)
      Stored = Assignment->getRHS()->IgnoreParenCasts();
  });
  return Stored;
}

bool isAssignedIn(const FunctionDecl *Function, const VarDecl *Variable) {
  bool IsAssigned = false;
  walkFunction(Function, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    const auto *Assignment = dyn_cast<BinaryOperator>(S);
    IsAssigned |= Assignment && Assignment->isAssignmentOp() &&
                  Assignment->getLHS()->getReferencedDeclOfCallee() == Variable;
  });
  return IsAssigned;
}

/// CUB's reductions give their result to the first thread, and junk to the
/// others.
bool storesReduction(const AccessSource &Store) {
  const Expr *Stored = valueOf(Store);
  if (const auto *Field = dyn_cast_or_null<MemberExpr>(Stored))
    Stored = Field->getBase();
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(Stored))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
        Variable && !isAssignedIn(Store.Function, Variable))
      Stored = Variable->getInit();
  const auto *Called = dyn_cast_or_null<CXXMemberCallExpr>(
      Stored ? Stored->IgnoreUnlessSpelledInSource() : nullptr);
  return Called && identifierOf(Called->getRecordDecl()) == "BlockReduce" &&
         libraryOf(Called->getRecordDecl()) == "cub";
}

/// Absent unless both are known.
std::optional<bool> storesSame(const Touch &A, const Touch &B) {
  const std::optional<Value> &First = A.Whole->Stored,
                             &Second = B.Whole->Stored;
  if (!First || !Second || (First->Unknown & laneBit(A.Lane)) ||
      (Second->Unknown & laneBit(B.Lane)) || A.address() != B.address())
    return std::nullopt;
  return First->at(A.Lane) == Second->at(B.Lane);
}

class RaceSearch {
public:
  RaceSearch(const LaunchView &Launch, llvm::ArrayRef<OrderedUse> Uses,
             bool Signals, Profile &Out)
      : Launch(Launch), Uses(Uses), Signals(Signals), Out(Out) {}

  void run();

private:
  /// Whether the warp of \p By has a use of the same bytes for which \p Holds.
  bool alsoUses(const Touch &By, bool IsSameLane,
                llvm::function_ref<bool(const OrderedUse &)> Holds) const;
  bool updates(const Touch &Store) const;
  /// Whether the two run one assignment whose right side is a plain load.
  bool copyDifferentElements(const Touch &A, const Touch &B) const;
  bool isHarmless(const Touch &Write, const Touch &Other,
                  Race::Scope Between) const;
  void judge(Touch Write, Touch Other, Race::Scope Between);

  const LaunchView &Launch;
  llvm::ArrayRef<OrderedUse> Uses;
  bool Signals;
  Profile &Out;
  /// Pairs of accesses, which are judged once for each scope.
  llvm::DenseSet<std::tuple<unsigned, unsigned, unsigned>> Judged;
};

bool RaceSearch::alsoUses(
    const Touch &By, bool IsSameLane,
    llvm::function_ref<bool(const OrderedUse &)> Holds) const {
  for (const OrderedUse &Use : Uses)
    if (Use.Made.Object == By.Whole->Made.Object &&
        Use.Interval == By.Whole->Interval && isSameWarp(Use, *By.Whole) &&
        Holds(Use))
      for (unsigned Lane : lanes(Use.Made.Lanes.Active &
                                 (IsSameLane ? laneBit(By.Lane) : AllLanes)))
        if (By.overlaps({&Use, Lane}))
          return true;
  return false;
}

bool RaceSearch::updates(const Touch &Store) const {
  return Store.Whole->Source->Op == Operation::Store &&
         alsoUses(Store, true, [&](const OrderedUse &Use) {
           return !Use.writes() && &Use < Store.Whole &&
                  Store.Whole->Number - Use.Number <=
                      budget::MaxAccessesInUpdate;
         });
}

bool RaceSearch::copyDifferentElements(const Touch &A, const Touch &B) const {
  if (A.Whole == Uses.begin() || B.Whole == Uses.begin())
    return false;
  const OrderedUse *First = A.Whole - 1, *Second = B.Whole - 1;
  return !First->writes() && First->Number == Second->Number &&
         First->address(A.Lane) != Second->address(B.Lane) &&
         valueOf(*A.Whole->Source) == First->Source->Expression;
}

bool RaceSearch::isHarmless(const Touch &Write, const Touch &Other,
                            Race::Scope Between) const {
  const OrderedUse &W = *Write.Whole, &O = *Other.Whole;
  if (W.IsConditional && O.IsConditional)
    return true;
  if (Signals && (W.Source->IsVolatile || O.Source->IsVolatile ||
                  W.Source->In == Space::Global))
    return true;
  bool IsConstant = W.Stored && W.Stored->isConstant() && !W.Stored->IsRuntime;
  if (O.writes()) {
    if (O.Source->Op == Operation::Atomic && W.Source->Op == Operation::Atomic)
      return true;
    if (std::optional<bool> IsSame = storesSame(Write, Other))
      return *IsSame;
    // Threads that run one store to one word agree on the value, as a rule.
    return W.Number == O.Number &&
           (Between == Race::Lanes ||
            !(updates(Write) || copyDifferentElements(Write, Other) ||
              storesReduction(*W.Source)));
  }
  // A flag that is raised for some data, and polled to stop early.
  if ((W.IsConditional && IsConstant) || mayBeDiscarded(*O.Source))
    return true;
  if (Between == Race::PendingCopy ||
      (Between == Race::Warps && storesReduction(*W.Source)))
    return false;
  // The reader has stored the same itself, or peeks before its own atomic.
  return alsoUses(Other, Between == Race::Lanes, [&](const OrderedUse &Use) {
    return W.Source->Op == Operation::Atomic
               ? Use.Source->Op == Operation::Atomic && &Use > &O
               : Use.Number == W.Number && (&Use < &O || updates(Write));
  });
}

void RaceSearch::judge(Touch Write, Touch Other, Race::Scope Between) {
  // Of two stores, the later one in the code is the one that overwrites.
  if (!Write.Whole->writes() ||
      (Other.Whole->writes() && Other.Whole->Number < Write.Whole->Number))
    std::swap(Write, Other);
  const OrderedUse &W = *Write.Whole, &O = *Other.Whole;
  if (W.IsPending && !O.writes())
    Between = Race::PendingCopy;
  if (!Judged.insert({W.Number, O.Number, Between}).second ||
      isHarmless(Write, Other, Between))
    return;
  Race &Made = Out.Block.Races.emplace_back(
      Race{Between, faultOf(Launch, *W.Source, W.Made, Write.Lane),
           faultOf(Launch, *O.Source, O.Made, Other.Lane)});
  nameFault(Out.Accesses[W.Number], Made.Write);
  nameFault(Out.Accesses[O.Number], Made.Other);
  Made.IsUpdate = W.Number == O.Number && updates(Write);
  Made.IsTentative =
      (W.Number == O.Number && !Made.IsUpdate && !storesSame(Write, Other)) ||
      W.IsConditional || O.IsConditional || W.Source->IsVolatile ||
      O.Source->IsVolatile;
  Made.RestsOnArguments = W.IsFromArgument || O.IsFromArgument;
}

void RaceSearch::run() {
  llvm::DenseSet<ObjectId> Written;
  for (const OrderedUse &Use : Uses)
    if (Use.writes())
      Written.insert(Use.Made.Object);
  Shadow OfLanes, OfWarps, OfBlocks;
  for (const OrderedUse &Use : Uses) {
    const WarpPosition &By = Use.Made.By;
    size_t Block = llvm::hash_combine_range(By.Block);
    auto In = [&](Race::Scope Between) {
      return [this, Between](const Touch &Old, const Touch &New) {
        judge(Old, New, Between);
      };
    };
    for (unsigned Lane :
         lanes(Written.contains(Use.Made.Object) ? Use.Made.Lanes.Active : 0)) {
      Touch New{&Use, Lane};
      // Lanes may point into different objects.
      if (objectOf(New.address()) || New.address() < 0)
        continue;
      // A pending copy belongs to no thread, not even to its own.
      if (Use.Interval)
        OfWarps.add(New, llvm::hash_combine(*Use.Interval, Block),
                    Use.IsPending && Use.Meeting == 0 ? UINT32_MAX : By.Warp,
                    In(Race::Warps));
      if (!By.Warp && Use.Meeting)
        OfLanes.add(New, Use.Meeting << 1,
                    Use.IsPending ? WarpSize + Lane : Lane, In(Race::Lanes));
      if (Use.Source->In == Space::Global)
        OfBlocks.add(New, 0, Block, In(Race::Blocks));
    }
  }
  // Where both show, the race between warps is the one to mend.
  std::ranges::stable_partition(
      Out.Block.Races, [](const Race &R) { return R.Between != Race::Lanes; });
}
} // namespace

void findRaces(const LaunchView &Launch, llvm::ArrayRef<OrderedUse> Uses,
               bool Signals, Profile &Out) {
  RaceSearch(Launch, Uses, Signals, Out).run();
}

} // namespace cudamem
