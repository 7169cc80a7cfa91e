// Copies: what each one moves, and whether that changes anything.

#include "analysis/host/Runtime.h"

using namespace clang;

namespace cudamem {
namespace {

bool statesDevice(Direction Way, bool IsSource) {
  return Way == Direction::DeviceToDevice ||
         Way == (IsSource ? Direction::DeviceToHost : Direction::HostToDevice);
}

std::string calleeOf(const Expr *Site) {
  const auto *Called = dyn_cast<CallExpr>(Site);
  return identifierOf(Called ? Called->getDirectCallee() : nullptr).str();
}

} // namespace

std::optional<Direction> Runtime::directionOf(const CopyRequest &Request) {
  const Object *To = H->objectAt(Request.To), *From = H->objectAt(Request.From);
  auto IsPlaced = [](const Object *O) {
    return O && (isOnHost(O->Kind) || isOnDevice(O->Kind));
  };
  if (Request.Stated || !IsPlaced(To) || !IsPlaced(From))
    return Request.Stated;
  return directionBetween(isOnDevice(From->Kind), isOnDevice(To->Kind));
}

std::optional<Gap> Runtime::checkCopy(const CopyRequest &Request,
                                      const Value &Pointer, bool IsSource) {
  const Object *O = H->objectAt(Pointer);
  std::string Callee = calleeOf(Request.Site);
  auto IsZero = [](const Value &V) { return V.isConstant() && !V.Bits; };
  // With nothing to move, a call succeeds whatever its pointers.
  if (IsZero(Request.Bytes) || (Request.Rows && IsZero(*Request.Rows)))
    return std::nullopt;
  if (!O || Pointer.Loose)
    return Gap::UnknownBufferSize;
  if (!StringRef(Callee).starts_with("cu")) {
    if (Request.Stated == Direction::HostToHost)
      hostUses(Pointer, Request.Site);
    return std::nullopt;
  }
  std::optional<MisuseKind> Kind;
  const Value &Pitch = IsSource ? Request.FromPitch : Request.ToPitch;
  int64_t End = offsetOf(Pointer.Bits) + Request.Bytes.Bits;
  if (Request.Rows)
    End += (Request.Rows->Bits - 1) * Pitch.Bits;
  bool HasWidth = Request.Bytes.isConstant() && Request.Bytes.Bits > 0;
  bool HasRows =
      Request.Rows && Request.Rows->isConstant() && Pitch.isConstant();
  bool IsSized = Pointer.isConstant() && HasWidth && (!Request.Rows || HasRows);
  const Expr *Written = IsSource ? Request.FromSource : Request.ToSource;
  if (freedAt(Pointer))
    Kind = MisuseKind::UseAfterFree;
  else if (Written && Request.Stated &&
           statesDevice(*Request.Stated, IsSource) &&
           !StringRef(Callee).contains("Symbol") && isAddressOfSymbol(Written))
    Kind = MisuseKind::CopyOfSymbol;
  // Pinned memory has an address on both sides.
  else if (Request.Stated &&
           (statesDevice(*Request.Stated, IsSource) ? isPageable(O->Kind)
                                                    : isOnDevice(O->Kind)))
    Kind = MisuseKind::CopyKind;
  else if (Request.IsSet && isPageable(O->Kind))
    Kind = MisuseKind::SetOfHostMemory;
  else if (HasWidth && HasRows && Request.Rows->Bits > 1 &&
           Request.Bytes.Bits > Pitch.Bits && Callee.starts_with("cuda"))
    Kind = MisuseKind::RowOverPitch;
  else if (IsSized && O->Bytes && End > O->Bytes)
    Kind = MisuseKind::CopyOverrun;
  Misuse *Made = Kind ? misuse(*Kind, Pointer, Request.Site, Callee) : nullptr;
  if (Made) {
    Made->Stated = Request.Stated.value_or(Direction::HostToDevice);
    Made->IsSource = IsSource;
    Made->End = Kind == MisuseKind::RowOverPitch ? Request.Bytes.Bits : End;
    Made->Pitch = Pitch.Bits;
  }
  // The very size that was allocated fits, whatever it is.
  auto From = Origins.find(objectOf(Pointer.Bits));
  bool IsWhole = From != Origins.end() && !Request.Rows &&
                 Pointer.isConstant() && !offsetOf(Pointer.Bits) &&
                 isSame(From->second.Bytes, Request.Bytes);
  if (IsWhole || (IsSized && O->Bytes))
    return std::nullopt;
  return IsSized ? Gap::UnknownBufferSize : Gap::RunTimeSize;
}

void Runtime::notASymbol(const Value &Given, const Expr *Site) {
  misuse(MisuseKind::NotASymbol, Given, Site, calleeOf(Site));
}

/// Queues the copy, and makes the host wait for it if the runtime would.
CopyWait Runtime::schedule(const CopyRequest &Request,
                           std::optional<Direction> Way) {
  std::string Callee = calleeOf(Request.Site);
  if (!Callee.starts_with("cu") && Way == Direction::HostToHost)
    return CopyWait::Nothing;
  Work.DefaultIsPerThread |=
      Callee.ends_with("_ptds") || Callee.ends_with("_ptsz");
  Value Stream = Request.Stream.value_or(Value::pointer(0));
  HostThread::ObjectSet Ends;
  H->addTargets(Request.To, Ends);
  H->addTargets(Request.From, Ends);
  for (ObjectId Id : Ends)
    if (Work.useBeside(Stream, Id) == Operation::Store)
      H->Objects.find(Id)->Volatile = true;
  const Object *Target = H->objectAt(Request.To);
  // A download to pageable memory blocks, whatever it is called.
  bool Blocks = !Request.Stream || (Way == Direction::DeviceToHost && Target &&
                                    isPageable(Target->Kind));
  if (Blocks && !Work.IsCapturing && Way != Direction::DeviceToDevice)
    return Work.waitForStream(Stream);
  Work.enqueue(Stream, Ends.getArrayRef());
  return CopyWait::Nothing;
}

std::optional<Gap> Runtime::doubtAbout(const CopyState &State) {
  if (H->Now.Failed)
    return Gap::AfterFailure;
  for (const Value &End : {State.To, State.From}) {
    ObjectId Id = H->soleObject(End);
    if (!Id)
      return Gap::UnknownBuffer;
    if (H->isContended(Id))
      return Gap::Contended;
  }
  return std::nullopt;
}

void Runtime::set(const CopyRequest &Request) {
  checkCopy(Request, Request.To, false);
  schedule(Request, Direction::DeviceToDevice);
  // Rows with gaps cover no range that we can name.
  Value Bytes = Request.Rows ? H->symbolic(TypicalSize) : Request.Bytes;
  overwrite(H->soleObject(Request.To), Extent::of(Request.To, Bytes),
            Request.Site);
  H->fill(Request.To, Bytes, Request.Site, Side::Device, false);
}

std::optional<Identity> Runtime::identityOf(const Value &Pointer,
                                            const Extent &Range) {
  ObjectId Id = H->soleObject(Pointer);
  if (!Id || H->isContended(Id))
    return std::nullopt;
  // Bytes that no write on record gave are as good a start as any.
  if (!H->Past.lastWrite(H->read(Id).Version, Range))
    H->write(Id).Version = H->Past.add({});
  return heldAt(Pointer, Range);
}

std::optional<Identity> Runtime::heldAt(const Value &Pointer,
                                        const Extent &Range) {
  return H->Past.identity(H->read(objectOf(Pointer.Bits)).Version, Range);
}

std::optional<unsigned> Runtime::lastCopyInto(const Value &Pointer,
                                              const Extent &Range) {
  const Write *Last =
      H->Past.coveringWrite(H->read(objectOf(Pointer.Bits)).Version, Range);
  return Last ? Last->Copy : std::nullopt;
}

unsigned Runtime::usedWithin(const Value &Pointer) {
  const Object *O = H->objectAt(Pointer);
  return llvm::count_if(Loops, [&](const ActiveLoop &L) {
    return !O || O->UsedAt > L.StepsBefore;
  });
}

void Runtime::noteRead(ArrayRef<UnreadCopy> Read) {
  for (auto [Index, IsLeftByFailure] : Read) {
    Copy &Made = Out.Copies[Index];
    // A failure can end the loops at any iteration.
    unsigned Shared = IsLeftByFailure || H->Now.Failed ? Made.Loops.size() : 0;
    while (Shared < Made.Loops.size() && Shared < Loops.size() &&
           Loops[Shared].Visit == Made.Loops[Shared])
      ++Shared;
    Made.ReadWithin = std::max(Made.ReadWithin.value_or(0), Shared);
  }
}

bool Runtime::isSettled(unsigned Index) {
  const CopyState &State = stateOf(Index);
  if (std::optional<Identity> AtSource = heldAt(State.From, State.FromRange))
    return AtSource == heldAt(State.To, State.ToRange);
  // Of two buffers that take turns we know only that the GPU has since been
  // idle.
  return Out.Copies[Index].Way == Direction::DeviceToHost &&
         State.EventsAfter == Events &&
         lastCopyInto(State.To, State.ToRange) == Index;
}

void Runtime::endIteration(bool WasLeftEarly) {
  for (size_t Index = FirstCopy + Loops.back().FirstCopy;
       Index < Out.Copies.size(); ++Index) {
    const Copy &Made = Out.Copies[Index];
    bool IsSuperseded = Made.OverwrittenBy == Made.Chain;
    if (WasLeftEarly || (!IsSuperseded && !isSettled(Index)))
      Out.Copies[Index].UnsettledWithin =
          std::max<unsigned>(Made.UnsettledWithin, Loops.size());
  }
}

void Runtime::noteWrite(ObjectId Id, Side By) {
  if (Id < FirstLastingObject || H->Objects.find(Id)->Kind != Storage::Foreign)
    return;
  if (By != Side::Device)
    ForeignOnHost.insert(Id);
  if (By != Side::Host)
    ForeignOnDevice.insert(Id);
}

void Runtime::judge(Copy &Made, const CopyState &State) {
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
  bool IsSame = State.Sent && H->soleObject(State.To) &&
                !H->isContended(Target) &&
                heldAt(State.To, State.ToRange) == State.Sent;
  Made.ChangesNothing = IsSame;
  std::optional<unsigned> Earlier = std::max(IntoTarget, IntoOrigin);
  if (IsSame && IsOrderedAfter(Earlier))
    Made.Unchanged = Earlier;

  if (!IsSame && State.Sent && Made.Way == Direction::HostToDevice) {
    if (IntoOrigin && Out.Copies[*IntoOrigin].Way == Direction::DeviceToHost) {
      const CopyState &Download = stateOf(*IntoOrigin);
      Made.BouncedFromFreed = Download.SourceFreedIntact &&
                              Download.LaunchesBefore == Launches &&
                              freedAt(Download.From);
      std::optional<Identity> OnDevice =
          identityOf(Download.From, Download.FromRange);
      if (Made.BouncedFromFreed ||
          (OnDevice && (OnDevice == Download.Sent || OnDevice == State.Sent)))
        Made.Bounced = IntoOrigin;
    }
    if (auto Last = LastCopyAt.find(State.Site); Last != LastCopyAt.end()) {
      const CopyState &Before = stateOf(Last->second);
      auto Old = Origins.find(objectOf(Before.To.Bits)),
           New = Origins.find(Target);
      if (Before.Sent == State.Sent && Old != Origins.end() &&
          New != Origins.end() && Old->second.FreedHolding == Last->second &&
          isSame(Old->second.Owner.Number, New->second.Owner.Number))
        Made.SentBefore = Last->second;
    }
  }
  if (const Write *Last =
          H->Past.coveringWrite(H->read(Origin).Version, State.FromRange);
      Last && Last->Fill && State.Sent)
    Made.FilledAt = H->Source.Where.of(Last->Fill);

  auto MayOverlap = [&](ObjectId Id, bool IsOnDevice) {
    const Object *O = H->Objects.find(Id);
    return O && O->Kind != Storage::Constant && O->Escaped &&
           llvm::any_of(IsOnDevice ? ForeignOnDevice : ForeignOnHost,
                        [&](ObjectId Written) { return Written != Id; });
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

void Runtime::copy(const CopyRequest &Request) {
  if (!H->Now.Active)
    return;
  unsigned UsedWithin =
      std::max(usedWithin(Request.To), usedWithin(Request.From));
  std::optional<Gap> Unchecked = checkCopy(Request, Request.To, false);
  Unchecked = std::max(Unchecked, checkCopy(Request, Request.From, true));
  // Rows with gaps are a range that equals only the very same rows.
  auto Span = [&](const Value &Pitch) {
    if (!Request.Rows)
      return Request.Bytes.Unknown ? H->symbolic(TypicalSize) : Request.Bytes;
    Value Rows = H->symbolic(TypicalSize), Whole = Rows;
    Rows.Symbol =
        H->Names.combine(Operator::Xor, Request.Bytes, *Request.Rows, LongType);
    Whole.Symbol = H->Names.combine(Operator::Xor, Rows, Pitch, LongType);
    return Whole;
  };
  Value Bytes = Span(Request.ToPitch);
  CopyState State{Request.Site,
                  Request.To,
                  Request.From,
                  Bytes,
                  Extent::of(Request.To, Bytes),
                  Extent::of(Request.From, Span(Request.FromPitch)),
                  std::nullopt,
                  Request.Stream,
                  Launches};
  std::optional<Direction> Way = directionOf(Request);
  if (Way != Direction::HostToHost ||
      StringRef(calleeOf(Request.Site)).starts_with("cu"))
    Out.Sites.push_back({placeOf(Request.Site), SiteKind::Copy,
                         Way ? Unchecked : Gap::UnknownBuffer});
  State.Wait = schedule(Request, Way);
  State.IsOnOtherThread = H->Others.running();
  State.Sent = identityOf(Request.From, State.FromRange);

  ObjectId Target = H->soleObject(Request.To);
  std::optional<unsigned> Index;
  if (Way == Direction::HostToDevice || Way == Direction::DeviceToHost) {
    Copy Made{eventAt(Request.Site), *Way, describe(objectOf(Request.To.Bits)),
              describe(objectOf(Request.From.Bits))};
    if (Request.Bytes.isConstant() &&
        (!Request.Rows || Request.Rows->isConstant()))
      Made.Bytes = Request.Bytes.Bits * (Request.Rows ? Request.Rows->Bits : 1);
    const Extent &Range = State.ToRange;
    Made.TargetKey = llvm::hash_combine(
        Target ? H->Objects.find(Target)->Serial : -Events, Range.Offset,
        Range.Size, Range.OffsetSymbol, Range.SizeSymbol);
    Made.ToText = baseName(Request.ToSource);
    Made.FromText = baseName(Request.FromSource);
    Made.UsedWithin = UsedWithin;
    Made.IsAsync = Request.Stream.has_value();
    Made.Doubt = doubtAbout(State);
    judge(Made, State);
    Index = Out.Copies.size();
    LastCopyAt[Request.Site] = *Index;
    Copies.push_back(State);
    for (const Value &End : {Request.To, Request.From})
      if (auto From = Origins.find(objectOf(End.Bits)); From != Origins.end())
        From->second.Copies.push_back(*Index);
    Out.Copies.push_back(std::move(Made));
    if (Out.Copies.back().ChangesNothing) {
      // If this copy goes, the one that brought the bytes has to stay.
      H->markRead(objectOf(Request.From.Bits));
      H->markRead(Target);
      Out.Copies.back().ReadWithin = Out.Copies.back().Loops.size();
      return;
    }
  }

  Side By = !Way                        ? Side::Either
            : statesDevice(*Way, false) ? Side::Device
                                        : Side::Host;
  H->copyValues(Request.To, Request.From, Bytes, By);
  // It may be read at any moment from now on.
  bool IsWatched =
      !Target || H->isContended(Target) ||
      Work.useBeside(Request.Stream.value_or(Value::pointer(0)), Target);
  if (Index && IsWatched)
    noteRead(UnreadCopy{*Index});
  if (!Target)
    return;
  Contents &Held = H->write(Target);
  Held.Version = H->Past.add({Held.Version, State.ToRange, State.Sent, Index});
  if (Way != Direction::HostToHost)
    overwrite(Target, State.ToRange, Request.Site);
  if (Index && H->Objects.find(Target)->Kind == Storage::Foreign)
    H->ForeignTargets.insert(Target);
  if (Index && !IsWatched)
    H->write(Target).Unread.push_back({*Index});
  if (Index)
    stateOf(*Index).EventsAfter = Events;
}

void Runtime::overwrite(ObjectId Target, const Extent &Range,
                        const Expr *Site) {
  ++Events;
  if (H->read(Target).Unread.empty() || H->isContended(Target))
    return;
  llvm::erase_if(H->write(Target).Unread, [&](const UnreadCopy &Unread) {
    uint32_t Earlier = Unread.Index;
    bool IsCovered = Range.covers(stateOf(Earlier).ToRange);
    if (IsCovered)
      Out.Copies[Earlier].OverwrittenBy = eventAt(Site).Chain;
    return IsCovered;
  });
}

} // namespace cudamem
