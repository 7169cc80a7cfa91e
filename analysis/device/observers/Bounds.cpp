// Requests that surely happen, and leave an object of known size.

#include "analysis/device/observers/Faults.h"
#include "analysis/facts/Shapes.h"

namespace cudamem {

namespace {

/// The first active lane that leaves an object of \p Bytes.
std::optional<unsigned> firstOutside(const Request &R, int64_t Bytes,
                                     bool OnlyPastEnd = false) {
  uint64_t Last = Bytes - R.Width;
  LaneMask Outside = Bytes < R.Width ? AllLanes : 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Outside |= LaneMask(uint64_t(R.Addresses[Lane]) > Last) << Lane;
  for (unsigned Lane : lanes(Outside & R.Active))
    // Lanes may point into different objects.
    if (!objectOf(R.Addresses[Lane]) && (!OnlyPastEnd || R.Addresses[Lane] > 0))
      return Lane;
  return std::nullopt;
}

class Bounds final : public WarpObserver {
public:
  explicit Bounds(const LaunchView &Launch) : Launch(Launch) {}

  void warpStarted(const WarpPosition &Next, double) override {
    Running = Next;
    MadeByWarp.reset();
  }
  void accessed(const AccessEvent &E) override;
  void spanned(const SpanEvent &E) override;
  void called(const Call &, CallKind How) override {
    if (How == CallKind::TooDeeplyRecursive)
      Unjudged = std::max<std::optional<Gap>>(Unjudged, Gap::DeepRecursion);
  }
  void finish(Profile &Out) override {
    Out.BoundsGap = Unjudged;
    for (unsigned Number : Checked.set_bits())
      Out.Accesses[Number].IsBounded = true;
    addFaults(Out, Found, Out.Overruns);
    llvm::append_range(Out.Overruns, llvm::make_second_range(OfSpans));
  }

private:
  bool isInAssumedBlock() const {
    return !Running.IsFirstBlock && Launch.Input.AssumedGridAxes;
  }
  std::optional<Gap> obstacleTo(const AccessEvent &E) const;
  void checkKnownPart(const AccessEvent &E);

  LaunchView Launch;
  WarpPosition Running;
  /// By the number of the access.
  llvm::BitVector Checked, MadeByWarp;
  /// The first of each access.
  std::map<unsigned, Overrun> Found;
  llvm::MapVector<const clang::Expr *, Overrun> OfSpans;
  std::optional<Gap> Unjudged;
};

std::optional<Gap> Bounds::obstacleTo(const AccessEvent &E) const {
  if (E.Unsure || !E.Made || !E.Target)
    return E.Unsure.value_or(Gap::DataDependent);
  if (isInAssumedBlock())
    return Gap::RunTimeShape;
  if (E.Path.Reasons.has(Doubt::Guess) || E.IsPartial)
    return Gap::RunTimeSize;
  if (!Launch.Objects.sizeOf(E.Made->Object))
    return Gap::UnknownBufferSize;
  return std::nullopt;
}

void Bounds::checkKnownPart(const AccessEvent &E) {
  if (!E.Address.DataStep || !E.isCertainButForData() || !E.Target ||
      Launch.Input.AssumedBlockAxes || isInAssumedBlock())
    return;
  Sample Least = sampleOf(E.Address, E.Active, E.Source.Width, Running);
  std::optional<int64_t> Bytes = Launch.Objects.sizeOf(Least.Object);
  if (auto Lane =
          Bytes ? firstOutside(Least.Lanes, *Bytes, true) : std::nullopt)
    Found[E.Number] = {faultOf(Launch, E.Source, Least, *Lane), E.Source.Width,
                       /*IsLocal=*/false, /*IsAtLeast=*/true};
}

void Bounds::accessed(const AccessEvent &E) {
  if (E.Number >= Checked.size())
    for (llvm::BitVector *Set : {&Checked, &MadeByWarp})
      Set->resize(E.Number + 1);
  bool IsRepeat = MadeByWarp.test(E.Number);
  MadeByWarp.set(E.Number);
  std::optional<Gap> Unchecked = obstacleTo(E);
  Unjudged = std::max(Unjudged, Unchecked);
  // An offset that has wrapped is a fault of its own.
  if (Found.contains(E.Number) || Launch.Wrapped.of(E.Address, E.Active))
    return;
  if (Unchecked)
    return checkKnownPart(E);
  Checked.set(E.Number);
  if (auto Lane =
          firstOutside(E.Made->Lanes, *Launch.Objects.sizeOf(E.Made->Object))) {
    Overrun &Made = Found[E.Number] = {
        faultOf(Launch, E.Source, *E.Made, *Lane), E.Source.Width};
    Made.FollowsFromBlock = !IsRepeat && !E.Address.IsFromArgument;
  }
}

void Bounds::spanned(const SpanEvent &E) {
  Sample Made = sampleOf(E.Address, E.Active, E.Use.Bytes, Running);
  std::optional<int64_t> Bytes = Launch.Objects.sizeOf(Made.Object);
  std::optional<unsigned> Lane =
      Bytes ? firstOutside(Made.Lanes, *Bytes) : std::nullopt;
  if (Lane && !isInAssumedBlock() && !OfSpans.contains(E.Use.Site))
    OfSpans[E.Use.Site] = {faultOf(Launch, E, Running, *Lane), E.Use.Bytes,
                           E.Target.Kind == Storage::Stack};
}
} // namespace

std::unique_ptr<WarpObserver> observeBounds(const LaunchView &Launch) {
  return std::make_unique<Bounds>(Launch);
}

} // namespace cudamem
