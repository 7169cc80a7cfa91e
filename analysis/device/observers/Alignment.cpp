// Requests whose addresses are no multiples of their width.

#include "analysis/device/observers/Faults.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/MapVector.h"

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

  void warpStarted(const WarpPosition &Next, double) override {
    Running = Next;
  }
  void accessed(const AccessEvent &E) override;
  void spanned(const SpanEvent &E) override;
  void finish(Profile &Out) override {
    for (auto &[Number, Fault] : Found)
      if (!Fault.RecordBytes)
        Fault.Varies =
            !llvm::has_single_bit(Remainders[{Number, Objects[Number]}]);
    addFaults(Out, Found, Out.Misalignments);
    llvm::append_range(Out.Misalignments, llvm::make_second_range(OfSpans));
  }

private:
  bool hasAlignedStart(const Object &Target, const Value &Address,
                       unsigned Width) const;
  void checkRecord(const AccessEvent &E);

  LaunchView Launch;
  WarpPosition Running;
  /// For an access and an object, a bit for each remainder that an address had.
  llvm::DenseMap<std::pair<unsigned, ObjectId>, uint32_t> Remainders;
  std::map<unsigned, Misalignment> Found;
  llvm::MapVector<const clang::Expr *, Misalignment> OfSpans;
  llvm::DenseMap<unsigned, ObjectId> Objects;
};

bool Alignment::hasAlignedStart(const Object &Target, const Value &Address,
                                unsigned Width) const {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Target.Declaration);
  if (!Variable)
    return !Address.mayBeElsewhere();
  return Variable->getType()->isIncompleteArrayType() ||
         Variable->getASTContext().getDeclAlign(Variable).getQuantity() >=
             Width;
}

/// An offset that data gives in plain elements may be rounded by its maker. One
/// that picks a record takes every value.
void Alignment::checkRecord(const AccessEvent &E) {
  unsigned Step = E.Address.DataStep, Width = E.Source.Width;
  bool PicksRecord = Step >= Width || !llvm::has_single_bit(Step);
  if (!PicksRecord || !E.Target || E.IsPartial || E.Address.StandIns ||
      E.Address.Doubts.has(Doubt::Guess) || E.Path.UnlikelyBranches ||
      Launch.Input.AssumedBlockAxes || Found.contains(E.Number) ||
      isInPackedStruct(E.Source.Expression))
    return;
  Sample Least = sampleOf(E.Address, E.Active, Width, Running);
  unsigned Lane = firstLane(E.Active);
  // Data may decide which of two ways a record is read in.
  if (Step % Width && !E.IsSureToRun)
    return;
  if (Least.Lanes.Addresses[Lane] % Width == 0)
    Least.Lanes.Addresses[Lane] += Step;
  if (Least.Lanes.Addresses[Lane] % Width == 0)
    return;
  Found[E.Number] = {faultOf(Launch, E.Source, Least, Lane),
                     hasAlignedStart(*E.Target, E.Address, Width),
                     /*Varies=*/Step % Width != 0,
                     /*IsFirst=*/false,
                     /*IsAssumed=*/true,
                     Step};
}

void Alignment::spanned(const SpanEvent &E) {
  int64_t Unit = E.Use.Alignment;
  if (E.Target.Kind == Storage::Stack || OfSpans.contains(E.Use.Site) ||
      (Launch.Input.AssumedGridAxes && !Running.IsFirstBlock))
    return;
  // Both ends of a copy have its size, which is one fault.
  bool IsOddSize = E.Use.Op == Operation::Store && E.Use.Bytes % Unit;
  for (unsigned Lane : lanes(E.Active))
    if (IsOddSize || E.Address.at(Lane) % Unit) {
      Misalignment &Made =
          OfSpans[E.Use.Site] = {faultOf(Launch, E, Running, Lane),
                                 hasAlignedStart(E.Target, E.Address, Unit)};
      Made.BulkBytes = E.Use.Bytes;
      return;
    }
}

void Alignment::accessed(const AccessEvent &E) {
  if (E.Address.DataStep && (E.Address.Unknown & E.Active))
    return checkRecord(E);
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
  Misalignment &Made =
      Found[E.Number] = {faultOf(Launch, E.Source, *E.Made, Lane),
                         hasAlignedStart(*E.Target, E.Address, R.Width)};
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
