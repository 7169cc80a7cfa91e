// Loads of shared memory that no thread of the block stores to before them.

#include "analysis/device/observers/Discards.h"
#include "analysis/device/observers/Faults.h"
#include "analysis/facts/Shapes.h"

namespace cudamem {

namespace {

class UnsetShared final : public WarpObserver {
public:
  explicit UnsetShared(const LaunchView &Launch) : Launch(Launch) {}

  void warpStarted(const WarpPosition &Next, double) override {
    IsInFirstBlock = Next.IsFirstBlock;
    Warps += IsInFirstBlock;
    Barriers = 0;
    IsCounting = true;
  }
  void passedBarrier(const BarrierEvent &) override { ++Barriers; }
  void mayHavePassedBarrier() override { IsCounting = false; }
  // What a library or a bulk copy stores, we do not hear of.
  void signalled() override { MayMissStores = true; }
  void spanned(const SpanEvent &E) override {
    MayMissStores |= E.Target.Kind == Storage::Shared;
  }
  void skippedIterations() override { HasSkipped = true; }
  void accessed(const AccessEvent &E) override;
  void finish(Profile &Out) override;

private:
  struct Array {
    /// For each word, the fewest barriers after which a store to it came.
    llvm::DenseMap<int64_t, unsigned> StoredAfter;
    /// The same for any store, and for one to unknown bytes.
    unsigned Any = UINT_MAX, Anywhere = UINT_MAX;
  };
  struct Read {
    unsigned Number, Barriers;
    const AccessSource *Source;
    Sample Made;
    bool IsPlaced;
  };

  std::optional<unsigned> unsetLane(const Read &Load) const;

  LaunchView Launch;
  bool IsInFirstBlock = false, IsCounting = true, MayMissStores = false,
       HasSkipped = false;
  unsigned Warps = 0, Barriers = 0;
  std::map<ObjectId, Array> Arrays;

  std::vector<Read> Reads;
};

void UnsetShared::accessed(const AccessEvent &E) {
  MayMissStores |= E.Source.Op != Operation::Load &&
                   (!E.Target || objectOf(E.Address.first(E.Active)) ==
                                     Launch.Objects.anywhere());
  if (E.Source.In != Space::Shared || !IsInFirstBlock)
    return;
  ObjectId Id = objectOf(E.Address.first(E.Active));
  Array &Of = Arrays[Id];
  bool IsPlaced = E.Made && !E.Unsure && E.isCertainButForData();
  bool IsRead = E.Source.Op != Operation::Store && E.UsesOldValue;
  if (IsRead && IsCounting && E.IsSureToRun &&
      !E.Path.Reasons.has(Doubt::Flag) &&
      (E.Made || !E.Source.IsAddress || E.Source.Op == Operation::Atomic))
    Reads.push_back({E.Number, Barriers, &E.Source,
                     sampleOf(E.Address, E.Active, E.Source.Width,
                              {{}, E.Made ? E.Made->By.Warp : 0}),
                     IsPlaced});
  // An update of what nothing has set sets nothing.
  bool IsUpdate =
      !Reads.empty() && Reads.back().Source->Expression == E.Source.Expression;
  if (E.Source.Op == Operation::Load || IsUpdate)
    return;
  unsigned When = IsCounting ? Barriers : 0;
  Of.Any = std::min(Of.Any, When);
  if (!E.Made || E.Address.Unknown & E.Active || E.Address.StandIns ||
      E.Path.Reasons.has(Doubt::Guess) ||
      E.Path.Reasons.has(Doubt::SkippedIterations)) {
    Of.Anywhere = std::min(Of.Anywhere, When);
    return;
  }
  for (unsigned Lane : lanes(E.Active))
    for (int64_t Byte = 0; Byte < E.Source.Width;
         Byte += std::min(E.Source.Width, 4U)) {
      unsigned &Earliest =
          Of.StoredAfter
              .try_emplace((E.Made->Lanes.Addresses[Lane] + Byte) / 4, When)
              .first->second;
      Earliest = std::min(Earliest, When);
    }
}

std::optional<unsigned> UnsetShared::unsetLane(const Read &Load) const {
  const Array &Of = Arrays.at(Load.Made.Object);
  bool HasSeenAll = Warps == warpsOf(Launch.Input.Launch.Block);
  if (Of.Any > Load.Barriers && (HasSeenAll || Of.Any == UINT_MAX))
    return firstLane(Load.Made.Lanes.Active);
  if (!Load.IsPlaced || HasSkipped || !HasSeenAll ||
      Of.Anywhere <= Load.Barriers)
    return std::nullopt;
  for (unsigned Lane : lanes(Load.Made.Lanes.Active)) {
    int64_t Address = Load.Made.Lanes.Addresses[Lane];
    auto Stored = Of.StoredAfter.find(Address / 4);
    // Past the end is a fault of another kind.
    if (Address >= 0 &&
        Address < Launch.Objects.sizeOf(Load.Made.Object).value_or(0) &&
        (Stored == Of.StoredAfter.end() || Stored->second > Load.Barriers))
      return Lane;
  }
  return std::nullopt;
}

void UnsetShared::finish(Profile &Out) {
  llvm::DenseSet<ObjectId> Reported;
  llvm::DenseSet<unsigned> Discarded;
  if (MayMissStores)
    return;
  for (const Read &Load : Reads) {
    if (Reported.contains(Load.Made.Object) || Discarded.contains(Load.Number))
      continue;
    std::optional<unsigned> Lane = unsetLane(Load);
    if (Lane && mayBeDiscarded(*Load.Source)) {
      Discarded.insert(Load.Number);
    } else if (Lane) {
      Reported.insert(Load.Made.Object);
      bool IsInPart = Arrays.at(Load.Made.Object).Any <= Load.Barriers;
      nameFault(
          Out.Accesses[Load.Number],
          Out.Block.UnsetReads.emplace_back(EarlyRead{
              faultOf(Launch, *Load.Source, Load.Made, *Lane), IsInPart}));
    }
  }
}
} // namespace

std::unique_ptr<WarpObserver> observeUnsetShared(const LaunchView &Launch) {
  return std::make_unique<UnsetShared>(Launch);
}

} // namespace cudamem
