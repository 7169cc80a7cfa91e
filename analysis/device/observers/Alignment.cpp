// Requests whose addresses are no multiples of their width.

#include "analysis/device/observers/Faults.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cudamem {

namespace {

/// The compiler reads a field of a packed struct byte by byte.
bool isInPackedStruct(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Array = Element->getBase()->IgnoreParenImpCasts();
    return Array->getType()->isArrayType() && isInPackedStruct(Array);
  }
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field && (Field->hasAttr<PackedAttr>() ||
                   Field->getParent()->hasAttr<PackedAttr>() ||
                   Field->getParent()->hasAttr<MaxFieldAlignmentAttr>() ||
                   (!Member->isArrow() && isInPackedStruct(Member->getBase())));
}

class Alignment final : public WarpObserver {
public:
  explicit Alignment(const LaunchView &Launch) : Launch(Launch) {}

  void accessed(const AccessEvent &E) override;
  void finish(Profile &Out) override {
    for (auto &[Number, Fault] : Found)
      Fault.Varies =
          !llvm::has_single_bit(Remainders[{Number, Objects[Number]}]);
    addFaults(Out, Found, Out.Misalignments);
  }

private:
  bool hasAlignedStart(const AccessEvent &E) const;

  LaunchView Launch;
  /// For an access and an object, a bit for each remainder that an address had.
  llvm::DenseMap<std::pair<unsigned, ObjectId>, uint32_t> Remainders;
  std::map<unsigned, Misalignment> Found;
  llvm::DenseMap<unsigned, ObjectId> Objects;
};

bool Alignment::hasAlignedStart(const AccessEvent &E) const {
  const auto *Variable = dyn_cast_or_null<VarDecl>(E.Target->Declaration);
  if (!Variable)
    return !E.Address.mayBeElsewhere();
  return Variable->getType()->isIncompleteArrayType() ||
         Variable->getASTContext().getDeclAlign(Variable).getQuantity() >=
             E.Source.Width;
}

void Alignment::accessed(const AccessEvent &E) {
  if (!E.IsSureToRun || !E.Made || !E.Target || E.IsPartial ||
      E.Address.Unknown & E.Active || E.Address.StandIns ||
      E.Address.Doubts.has(Doubt::Guess) ||
      (Launch.Input.AssumedGridAxes && !E.Made->By.IsFirstBlock))
    return;
  const Request &R = E.Made->Lanes;
  uint32_t Own = 0;
  for (int64_t Address : R.Addresses)
    Own |= 1U << (Address & (R.Width - 1));
  uint32_t &All = Remainders[{E.Number, E.Made->Object}];
  bool IsFirstRequest = !All;
  All |= Own;
  if (Own == 1 || Found.contains(E.Number) ||
      isInPackedStruct(E.Source.Expression))
    return;
  LaneMask Wrong = 0;
  for (unsigned Each : lanes(R.Active))
    Wrong |= R.Addresses[Each] & (R.Width - 1) ? laneBit(Each) : 0;
  unsigned Lane = firstLane(Wrong);
  Misalignment &Made = Found[E.Number] = {
      faultOf(Launch, E.Source, *E.Made, Lane), hasAlignedStart(E)};
  Made.IsFirst =
      IsFirstRequest && !Lane && !E.Made->By.Warp && E.Made->By.IsFirstBlock;
  Made.IsAssumed = E.Unsure || E.Path.Reasons.has(Doubt::Guess);
  Objects[E.Number] = E.Made->Object;
}
} // namespace

std::unique_ptr<WarpObserver> observeAlignment(const LaunchView &Launch) {
  return std::make_unique<Alignment>(Launch);
}

} // namespace cudamem
