#include "analysis/host/CopyRecords.h"

using namespace clang;

namespace cudamem {

std::optional<Identity> CopyRecords::identityOf(const Value &Pointer,
                                                const Extent &Range) {
  ObjectId Id = H.Pointers.soleObject(Pointer);
  if (!Id || H.Store.isContended(Id))
    return std::nullopt;
  // Bytes that no write on record gave are as good a start as any.
  if (!H.Past.lastWrite(H.Now.read(Id).Version, Range))
    H.Now.write(Id).Version = H.Past.add({});
  return heldAt(Pointer, Range);
}

std::optional<Identity> CopyRecords::heldAt(const Value &Pointer,
                                            const Extent &Range) {
  return H.Past.identity(H.Now.read(objectOf(Pointer.Bits)).Version, Range);
}

std::optional<unsigned> CopyRecords::lastCopyInto(const Value &Pointer,
                                                  const Extent &Range) {
  const Write *Last =
      H.Past.coveringWrite(H.Now.read(objectOf(Pointer.Bits)).Version, Range);
  return Last ? Last->Copy : std::nullopt;
}

std::optional<unsigned> CopyRecords::downloadBehind(const Value &Pointer,
                                                    const Extent &Range) {
  const Write *Last =
      H.Past.coveringWrite(H.Now.read(objectOf(Pointer.Bits)).Version, Range);
  if (!Last)
    return std::nullopt;
  return Last->Copy && H.Out.Copies[*Last->Copy].Way == Direction::DeviceToHost
             ? Last->Copy
             : Last->Download;
}

std::optional<Gap> CopyRecords::doubtAbout(const CopyState &State) {
  if (H.hasFailed())
    return Gap::AfterFailure;
  for (const Value &End : {State.To, State.From}) {
    ObjectId Id = H.Pointers.soleObject(End);
    if (!Id)
      return Gap::UnknownBuffer;
    if (H.Store.isContended(Id))
      return Gap::Contended;
  }
  return std::nullopt;
}

void CopyRecords::compare(Copy &Made, const CopyState &State) {
  ObjectId Target = objectOf(State.To.Bits), Origin = objectOf(State.From.Bits);
  // Work in another stream may rely on this copy to wait for the data.
  auto IsOrderedAfter = [&](std::optional<unsigned> Earlier) {
    if (!Earlier)
      return false;
    const std::optional<Value> &Stream = stateOf(*Earlier).Stream;
    return !Stream || (State.Stream && isSame(*Stream, *State.Stream));
  };
  std::optional<unsigned> IntoTarget = lastCopyInto(State.To, State.ToRange);
  std::optional<unsigned> IntoOrigin =
      lastCopyInto(State.From, State.FromRange);
  bool IsSame = State.Sent && H.Pointers.soleObject(State.To) &&
                !H.Store.isContended(Target) &&
                heldAt(State.To, State.ToRange) == State.Sent;
  Made.ChangesNothing = IsSame;
  std::optional<unsigned> Earlier = std::max(IntoTarget, IntoOrigin);
  if (IsSame && IsOrderedAfter(Earlier))
    Made.Unchanged = Earlier;

  if (!IsSame && State.Sent && Made.Way == Direction::HostToDevice) {
    if (std::optional<unsigned> Fetch =
            downloadBehind(State.From, State.FromRange)) {
      const CopyState &Download = stateOf(*Fetch);
      Made.BouncedFromFreed = Download.SourceFreedIntact &&
                              Download.LaunchesBefore == Launches &&
                              Buffers.freedAt(Download.From);
      std::optional<Identity> OnDevice =
          identityOf(Download.From, Download.FromRange);
      if (Made.BouncedFromFreed ||
          (OnDevice && (OnDevice == Download.Sent || OnDevice == State.Sent)))
        Made.Bounced = Fetch;
    }
    if (auto Last = LastCopyAt.find(State.Site); Last != LastCopyAt.end()) {
      const CopyState &Before = stateOf(Last->second);
      ObjectId Former = objectOf(Before.To.Bits);
      const Allocated *Old = Buffers.find(Former), *New = Buffers.find(Target);
      Made.RepeatsUpload = Before.Sent == State.Sent && Old && New &&
                           Old != New && Old->Site == New->Site &&
                           isSame(Old->Owner.Number, New->Owner.Number);
      if (Before.Sent == State.Sent && Old && New &&
          ByBuffer[Former].FreedHolding == Last->second &&
          isSame(Old->Owner.Number, New->Owner.Number))
        Made.SentBefore = Last->second;
    }
  }
  if (const Write *Last =
          H.Past.coveringWrite(H.Now.read(Origin).Version, State.FromRange);
      Last && Last->Fill && State.Sent)
    Made.FilledAt = H.Source.Where.of(Last->Fill);

  // After a copy between the same two buffers, only a later write matters.
  size_t Since = 0;
  if (const CopyState *Before =
          Made.Unchanged ? &stateOf(*Made.Unchanged) : nullptr;
      Before &&
      std::minmax({Target, Origin}) ==
          std::minmax({objectOf(Before->To.Bits), objectOf(Before->From.Bits)}))
    Since = *Made.Unchanged + 1;
  auto MayOverlap = [&](ObjectId Id, bool IsOnDevice) {
    const Object *O = H.Now.object(Id);
    return O && O->Kind != Storage::Constant && O->Escaped &&
           llvm::any_of(IsOnDevice ? ForeignOnDevice : ForeignOnHost,
                        [&](const auto &Written) {
                          return Written.first != Id && Written.second >= Since;
                        });
  };
  bool IsUpload = Made.Way == Direction::HostToDevice;
  Made.AssumesDistinctPointers =
      MayOverlap(Target, IsUpload) || MayOverlap(Origin, !IsUpload);

  if (auto Last = LastCopyAt.find(State.Site); Last != LastCopyAt.end()) {
    const CopyState &Before = stateOf(Last->second);
    auto Follows = [&](const Value &Now, const Value &Then) {
      return Now.isConstant() && Then.isConstant() &&
             Now.Bits == Then.Bits + Before.Bytes.Bits;
    };
    Made.ContinuesPrevious = Before.Bytes.isConstant() &&
                             Follows(State.To, Before.To) &&
                             Follows(State.From, Before.From);
    Made.NoLaunchBetween = Before.LaunchesBefore == Launches;
  }
}

unsigned CopyRecords::add(Copy Made, CopyState State) {
  State.LaunchesBefore = Launches;
  Made.Doubt = doubtAbout(State);
  if (ObjectId Target = H.Pointers.soleObject(State.To)) {
    State.Serial = H.Now.object(Target)->Serial;
    State.WasExposed = H.Pointers.isExposed(Target);
  }
  compare(Made, State);
  unsigned Index = H.Out.Copies.size();
  LastCopyAt[State.Site] = Index;
  for (ObjectId Id : {objectOf(State.To.Bits), objectOf(State.From.Bits)})
    if (Buffers.find(Id))
      ByBuffer[Id].Copies.push_back(Index);
  Copies.push_back(std::move(State));
  H.Out.Copies.push_back(std::move(Made));
  return Index;
}

void CopyRecords::overwrite(ObjectId Target, const Extent &Range,
                            const Expr *Site) {
  H.Here.noteEvent();
  lose(
      Target, Site,
      [&](const CopyState &Earlier) { return Range.covers(Earlier.ToRange); },
      /*ByKernel=*/false);
}

void CopyRecords::lose(ObjectId Target, const Expr *Site, Filter IsCovered,
                       bool ByKernel) {
  if (H.Now.read(Target).Unread.empty() || H.Store.isContended(Target))
    return;
  llvm::erase_if(H.Now.write(Target).Unread, [&](const UnreadCopy &Unread) {
    if (!IsCovered(stateOf(Unread.Index)))
      return false;
    Copy &Lost = H.Out.Copies[Unread.Index];
    Lost.OverwrittenBy = H.Here.eventAt(Site).Chain;
    Lost.IsOverwrittenByKernel = ByKernel;
    return true;
  });
}

void CopyRecords::readThoseOfLoop() {
  for (const CopyState &State :
       llvm::drop_begin(Copies, H.Here.innermost().CopiesBefore - FirstCopy))
    for (const Value &Pointer : {State.To, State.From})
      H.Store.markRead(objectOf(Pointer.Bits));
}

void CopyRecords::written(ObjectId Id, Side By) {
  if (Id < FirstLastingObject || H.Now.object(Id)->Kind != Storage::Foreign)
    return;
  if (By != Side::Device)
    ForeignOnHost[Id] = H.Out.Copies.size();
  if (By != Side::Host)
    ForeignOnDevice[Id] = H.Out.Copies.size();
}

void CopyRecords::copiesRead(ArrayRef<UnreadCopy> Read) {
  for (auto [Index, IsLeftByFailure] : Read) {
    Copy &Made = H.Out.Copies[Index];
    // A failure can end the loops at any iteration.
    unsigned Shared = IsLeftByFailure || H.hasFailed() ? Made.Loops.size() : 0;
    while (Shared < Made.Loops.size() && Shared < H.Here.loops().size() &&
           H.Here.loops()[Shared].Visit == Made.Loops[Shared])
      ++Shared;
    Made.ReadWithin = std::max(Made.ReadWithin.value_or(0), Shared);
  }
}

void CopyRecords::targetRead(ObjectId Id, const Extent &Range) {
  std::vector<Extent> &Listed = Reads[H.Now.object(Id)->Serial];
  if (Range == Extent() || Listed.size() == budget::MaxReadsListed)
    Listed = {Extent()};
  else if (llvm::none_of(Listed, [&](const Extent &Known) {
             return Known.covers(Range);
           }))
    Listed.push_back(Range);
}

std::optional<uint64_t> CopyRecords::bytesRead(const CopyState &State) {
  const Object *Target = H.Now.object(objectOf(State.To.Bits));
  // A handler may read it on a path that ends the program.
  if (!State.Serial || State.WasExposed ||
      (Target && Target->Serial == State.Serial && Target->IsExposed))
    return std::nullopt;
  uint64_t Bytes = 0;
  for (const Extent &Range : Reads[State.Serial]) {
    if (Range == Extent())
      return std::nullopt;
    Bytes += Range.mayOverlap(State.ToRange) ? Range.Size : 0;
  }
  return Bytes;
}

bool CopyRecords::isSettled(unsigned Index) {
  const CopyState &State = stateOf(Index);
  if (std::optional<Identity> AtSource = heldAt(State.From, State.FromRange))
    return AtSource == heldAt(State.To, State.ToRange);
  // Of two buffers that take turns we know only that the GPU has since been
  // idle.
  return H.Out.Copies[Index].Way == Direction::DeviceToHost &&
         State.EventsAfter == H.Here.events() &&
         lastCopyInto(State.To, State.ToRange) == Index;
}

void CopyRecords::iterationEnded(bool WasLeftEarly) {
  for (size_t Index = H.Here.loops().back().CopiesBefore;
       Index < H.Out.Copies.size(); ++Index) {
    const Copy &Made = H.Out.Copies[Index];
    bool IsSuperseded = Made.OverwrittenBy == Made.Chain;
    if (WasLeftEarly || (!IsSuperseded && !isSettled(Index)))
      H.Out.Copies[Index].UnsettledWithin =
          std::max<unsigned>(Made.UnsettledWithin, H.Here.loops().size());
  }
}

/// Remembers which copies' bytes the buffer held to the end. Each path that
/// frees it has to agree.
void CopyRecords::freeing(const FreeEvent &E) {
  if (H.hasFailed())
    return;
  ObjectId Id = E.Freed;
  Traffic &Freed = ByBuffer[Id];
  bool IsFirst = !std::exchange(Freed.WasFreed, true);
  std::optional<unsigned> Upload;
  for (unsigned Index : Freed.Copies) {
    CopyState &State = stateOf(Index);
    bool IsTarget = objectOf(State.To.Bits) == Id;
    bool IsIntact =
        State.Sent && H.Past.identity(H.Now.read(Id).Version,
                                      IsTarget ? State.ToRange
                                               : State.FromRange) == State.Sent;
    if (!IsTarget)
      State.SourceFreedIntact =
          IsIntact && (IsFirst || State.SourceFreedIntact);
    else if (IsIntact)
      Upload = Index;
  }
  if (IsFirst || !Upload)
    Freed.FreedHolding = Upload;
}

void CopyRecords::finish() {
  auto IsShared = [&](const Value &End) {
    const Object *O = H.Now.object(objectOf(End.Bits));
    return O && O->Volatile;
  };
  for (auto [State, Made] :
       llvm::zip(Copies, llvm::drop_begin(H.Out.Copies, FirstCopy))) {
    Made.IsNeededAsWait =
        State.Wait == CopyWait::ProtectsHost ||
        (State.Wait == CopyWait::OrdersQueues && Work.hasUnorderedQueues());
    Made.BytesRead = bytesRead(State);
    // Our run meets the other threads' uses only after this one has ended.
    if (State.IsOnOtherThread && (IsShared(State.To) || IsShared(State.From)))
      Made.Doubt = Gap::Contended;
    if (H.Seen.HasGaps || H.Out.Lost == HostLoss::Anywhere)
      Made.Doubt = Gap::LostPath;
  }
}

} // namespace cudamem
