// Loads that no store of the same launch can have come before.

#include "analysis/device/observers/Discards.h"
#include "analysis/device/observers/Faults.h"
#include "analysis/facts/Shapes.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

class EarlyReads final : public WarpObserver {
public:
  explicit EarlyReads(const LaunchView &Launch)
      : Launch(Launch), Buffers(Launch.Input.Launch.Buffers.size()) {}

  void warpStarted(const WarpPosition &Next, double) override {
    Running = Next;
    HasWaited = false;
    for (Uses &Of : Buffers)
      Of.IsStoredByWarp = false;
  }
  void passedBarrier(const BarrierEvent &) override { HasWaited = true; }
  void mayHavePassedBarrier() override { HasWaited = true; }
  void accessed(const AccessEvent &E) override;
  void updatedUnset(const SpanEvent &E) override;
  void finish(Profile &Out) override;

private:
  struct Read {
    unsigned Number;
    EarlyRead Fault;
    /// It surely happens, and only a thread with nothing to order it could have
    /// stored first.
    bool IsBeforeAnyWait;
  };
  struct Uses {
    std::optional<Read> First, Furthest;
    /// An atomic update of what nothing has set sets nothing.
    bool IsSet = false;
    bool IsStored = false, IsStoredByWarp = false;
    /// The first lane's address in each load before the warp's first store.
    llvm::SmallDenseSet<int64_t, 8> Loaded;
  };

  LaunchView Launch;
  WarpPosition Running;
  bool HasWaited = false, HasStoredAnywhere = false;
  std::vector<Uses> Buffers;
  llvm::MapVector<const Expr *, EarlyRead> OfLocals;
};

void EarlyReads::accessed(const AccessEvent &E) {
  std::optional<unsigned> Buffer =
      Launch.Objects.bufferOf(objectOf(E.Address.first(E.Active)));
  bool Stores = E.Source.Op != Operation::Load;
  if (!Buffer) {
    HasStoredAnywhere |= Stores && E.Source.In == Space::Global &&
                         !(E.Target && E.Target->Declaration);
    return;
  }
  Uses &Of = Buffers[*Buffer];

  bool Counts = E.Source.Op != Operation::Store && E.UsesOldValue &&
                !Of.IsStoredByWarp && !HasStoredAnywhere &&
                !E.Path.UnlikelyBranches && !E.Path.Reasons.has(Doubt::Flag) &&
                (E.Made || !E.Source.IsAddress || Stores);
  // A kernel that fills the buffer elsewhere may know which parts it has
  // filled.
  int64_t Address = E.Address.first(E.Active);
  if (Counts)
    Of.Loaded.insert(Address);
  else if (Stores && !Of.IsStoredByWarp && Of.First &&
           !Of.Loaded.contains(Address))
    Of.First->IsBeforeAnyWait = false;
  Of.IsStored |= Stores;
  Of.IsSet |= E.Source.Op == Operation::Store || !E.UsesOldValue;
  Of.IsStoredByWarp |= Stores;
  if (!Counts)
    return;
  bool IsPlaced = E.Made && !E.Unsure && E.isCertainButForData() &&
                  (Running.IsFirstBlock || !Launch.Input.AssumedGridAxes);
  unsigned Lane = WarpSize - 1 - std::countl_zero(E.Active);
  if (Of.First &&
      (!IsPlaced || (Of.Furthest && Of.Furthest->Fault.Offset >=
                                        E.Made->Lanes.Addresses[Lane])))
    return;
  Sample Made = sampleOf(E.Address, E.Active, E.Source.Width, Running);
  auto Describe = [&](unsigned By) {
    return Read{E.Number,
                {faultOf(Launch, E.Source, Made, By), IsPlaced},
                !HasWaited && !E.Path.Reasons.has(Doubt::Data)};
  };
  if (!Of.First)
    Of.First = Describe(firstLane(E.Active));
  if (IsPlaced && !mayBeDiscarded(E.Source))
    Of.Furthest = Describe(Lane);
}

void EarlyReads::updatedUnset(const SpanEvent &E) {
  auto [Entry, IsNew] = OfLocals.try_emplace(E.Use.Site);
  if (!IsNew)
    return;
  Entry->second = {faultOf(Launch, E, Running, firstLane(E.Active)), true,
                   true};
  Entry->second.Evidence.Op = Operation::Load;
}

void EarlyReads::finish(Profile &Out) {
  for (Uses &Of : Buffers) {
    // In part, a buffer may be read where another thread has just stored.
    if (Of.IsStored)
      Of.Furthest.reset();
    for (std::optional<Read> *Each : {&Of.First, &Of.Furthest})
      if (*Each &&
          ((*Each)->IsBeforeAnyWait || (!Of.IsSet && !HasStoredAnywhere))) {
        nameFault(Out.Accesses[(*Each)->Number], (*Each)->Fault);
        (*Each)->Fault.IsPlaced = Each == &Of.Furthest;
        Out.EarlyReads.push_back(std::move((*Each)->Fault));
      }
  }
  llvm::append_range(Out.EarlyReads, llvm::make_second_range(OfLocals));
}
} // namespace

std::unique_ptr<WarpObserver> observeEarlyReads(const LaunchView &Launch) {
  return std::make_unique<EarlyReads>(Launch);
}

} // namespace cudamem
