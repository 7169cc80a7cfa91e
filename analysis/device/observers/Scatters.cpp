#include "analysis/device/observers/Scatters.h"

#include "analysis/syntax/Walk.h"
#include "llvm/ADT/BitVector.h"

using namespace clang;

namespace cudamem {

namespace {

/// Whether \p Store is the target of `++` or `--`.
bool counts(const AccessSource &Store) {
  bool Counts = false;
  walkFunction(Store.Function, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    const auto *Step = dyn_cast<UnaryOperator>(S);
    Counts |= Step && Step->isIncrementDecrementOp() &&
              Step->getSubExpr()->IgnoreParens() == Store.Expression;
  });
  return Counts;
}
} // namespace

void Scatters::add(const AccessEvent &E, const OrderedUse &Use) {
  // An index that involves the thread's own may keep threads apart.
  if (!E.Target || E.Target->Bytes <= 0 || !Use.Interval || !E.IsSureToRun ||
      E.Source.IsVolatile || E.Address.IsIndex || E.Address.LanesAgree ||
      E.Address.mayBeElsewhere() || (E.Active & ~E.Address.Unknown))
    return;
  if (llvm::none_of(All, [&](const Scatter &Old) {
        return Old.Use.Number == Use.Number &&
               Old.Use.Made.By.Warp == Use.Made.By.Warp;
      }))
    All.push_back({Use, E.Target->Bytes});
}

void Scatters::placeAmong(std::vector<OrderedUse> &Placed) const {
  size_t Known = Placed.size();
  for (const auto &[Use, ArrayBytes] : All) {
    if (Use.Made.By.Warp > 1)
      continue;
    llvm::BitVector ByOthers(ArrayBytes), ByOwnWarp(ArrayBytes);
    for (const OrderedUse &Store : ArrayRef(Placed).take_front(Known))
      if (Store.Source->Op == Operation::Store && !Store.IsConditional &&
          Store.Made.By.IsFirstBlock && Store.Made.Object == Use.Made.Object &&
          Store.Interval == Use.Interval)
        for (unsigned Lane : lanes(Store.Made.Lanes.Active))
          if (int64_t From = Store.address(Lane),
              To = From + Store.Made.Lanes.Width;
              From >= 0 && To <= ArrayBytes)
            (Store.Made.By.Warp == Use.Made.By.Warp ? ByOwnWarp : ByOthers)
                .set(From, To);
    ByOthers.reset(ByOwnWarp);
    if (ByOthers.none() ||
        ByOwnWarp.count() + ByOthers.count() < ByOthers.size())
      continue;
    OrderedUse &Made = Placed.emplace_back(Use);
    Made.Made.Lanes.Active = laneBit(firstLane(Use.Made.Lanes.Active));
    Made.Made.Lanes.Addresses.fill(ByOthers.find_first());
    Made.IsConditional = true;
    Made.Meeting = 0;
  }
}

void Scatters::findCrowds(Profile &Out) const {
  for (const auto &[Store, ArrayBytes] : All) {
    if (Store.Source->Op != Operation::Store || Store.Made.By.Warp)
      continue;
    // Both halves of `+=` and `++` have one expression.
    bool Updates = false;
    unsigned Threads = 0;
    for (const Scatter &Other : All) {
      Updates |= !Other.Use.writes() &&
                 Other.Use.Source->Expression == Store.Source->Expression;
      if (Other.Use.Number == Store.Number &&
          Other.Use.Interval == Store.Interval)
        Threads += std::popcount(Other.Use.Made.Lanes.Active);
    }
    unsigned Elements = ArrayBytes / Store.Made.Lanes.Width;
    // One thread for each element may be a permutation, but none is counted.
    if (Updates && (Threads > Elements ||
                    (Threads == Elements && counts(*Store.Source)))) {
      const Access &Update = Out.Accesses[Store.Number];
      Out.Block.Crowds.push_back(
          {{Update.Where, Update.Function}, Update.Name, Threads, Elements});
    }
  }
}

} // namespace cudamem
