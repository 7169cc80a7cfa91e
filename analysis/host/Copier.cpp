#include "analysis/host/Copier.h"

namespace cudamem {

std::optional<Direction> Copier::directionOf(const CopyRequest &Request) {
  const Object *To = H.Now.objectAt(Request.To),
               *From = H.Now.objectAt(Request.From);
  auto IsPlaced = [](const Object *O) {
    return O && (isOnHost(O->Kind) || isOnDevice(O->Kind));
  };
  if (Request.Stated || !IsPlaced(To) || !IsPlaced(From))
    return Request.Stated;
  return directionBetween(isOnDevice(From->Kind), isOnDevice(To->Kind));
}

CopyWait Copier::schedule(const CopyRequest &Request,
                          std::optional<Direction> Way) {
  if (!Request.IsCudaCall && Way == Direction::HostToHost)
    return CopyWait::Nothing;
  Value Stream = Request.Stream.value_or(Value::pointer(0));
  ObjectSet Ends;
  H.Pointers.addTargets(Request.To, Ends);
  H.Pointers.addTargets(Request.From, Ends);
  for (ObjectId Id : Ends)
    if (Work.useBeside(Stream, Id) == Operation::Store)
      H.Now.object(Id)->Volatile = true;
  const Object *Target = H.Now.objectAt(Request.To);
  // A download to pageable memory blocks, whatever it is called.
  bool Blocks = !Request.Stream || (Way == Direction::DeviceToHost && Target &&
                                    isPageable(Target->Kind));
  if (Blocks && !Work.IsCapturing && Way != Direction::DeviceToDevice)
    return Work.waitForStream(Stream);
  Work.enqueue(Stream, Ends.getArrayRef());
  return CopyWait::Nothing;
}

void Copier::set(const CopyRequest &Request) {
  H.Events.emit(&HostObserver::copying, Request, std::nullopt);
  schedule(Request, Direction::DeviceToDevice);
  // Rows with gaps cover no range that we can name.
  Value Bytes = Request.Rows ? H.Values.symbolic(TypicalSize) : Request.Bytes;
  Records.overwrite(H.Pointers.soleObject(Request.To),
                    Extent::of(Request.To, Bytes), Request.Site);
  H.Store.fill(Request.To, Bytes, Request.Site, Side::Device, false);
}

unsigned Copier::usedWithin(const Value &Pointer) {
  const Object *O = H.Now.objectAt(Pointer);
  return llvm::count_if(H.Here.loops(), [&](const ActiveLoop &L) {
    return !O || H.Store.lastUse(*O) > L.StepsBefore;
  });
}

Value Copier::span(const CopyRequest &Request, const Value &Pitch) {
  if (!Request.Rows)
    return Request.Bytes.Unknown ? H.Values.symbolic(TypicalSize)
                                 : Request.Bytes;
  // Rows with gaps are a range that equals only the very same rows.
  Value Rows = H.Values.symbolic(TypicalSize), Whole = Rows;
  Rows.Symbol =
      H.Names.combine(Operator::Xor, Request.Bytes, *Request.Rows, LongType);
  Whole.Symbol = H.Names.combine(Operator::Xor, Rows, Pitch, LongType);
  return Whole;
}

Copy Copier::describe(const CopyRequest &Request, Direction Way,
                      const Extent &Range) {
  Copy Made{H.Here.eventAt(Request.Site), Way,
            Buffers.describe(objectOf(Request.To.Bits)),
            Buffers.describe(objectOf(Request.From.Bits))};
  if (Request.Bytes.isConstant() &&
      (!Request.Rows || Request.Rows->isConstant()))
    Made.Bytes =
        uint64_t(Request.Bytes.Bits) * (Request.Rows ? Request.Rows->Bits : 1);
  ObjectId Target = H.Pointers.soleObject(Request.To);
  Made.TargetKey = llvm::hash_combine(
      Target ? H.Now.object(Target)->Serial : -H.Here.events(), Range.Offset,
      Range.Size, Range.OffsetSymbol, Range.SizeSymbol);
  Made.ToText = baseName(Request.ToSource);
  Made.FromText = baseName(Request.FromSource);
  Made.Device = Gpus.describe(Gpus.state());
  Made.IsAsync = Request.Stream.has_value();
  return Made;
}

void Copier::copy(const CopyRequest &Request) {
  if (!H.Now.active())
    return;
  unsigned UsedWithin =
      std::max(usedWithin(Request.To), usedWithin(Request.From));
  std::optional<Direction> Way = directionOf(Request);
  H.Events.emit(&HostObserver::copying, Request, Way);
  if (!Request.IsCudaCall && Way == Direction::HostToHost && !Request.isEmpty())
    for (const Value &End : {Request.To, Request.From})
      if (!End.mayBeElsewhere())
        H.Events.emit(&HostObserver::hostUsed, End, Request.Site);
  Value Bytes = span(Request, Request.ToPitch);
  CopyState State{Request.Site,
                  Request.To,
                  Request.From,
                  Bytes,
                  Extent::of(Request.To, Bytes),
                  Extent::of(Request.From, span(Request, Request.FromPitch)),
                  std::nullopt,
                  Request.Stream};
  State.Wait = schedule(Request, Way);
  State.IsOnOtherThread = H.Others.running();
  State.Sent = Records.identityOf(Request.From, State.FromRange);

  ObjectId Target = H.Pointers.soleObject(Request.To);
  std::optional<unsigned> Index;
  if (Way == Direction::HostToDevice || Way == Direction::DeviceToHost) {
    H.Here.noteEvent();
    Index = Records.add(describe(Request, *Way, State.ToRange), State);
    Copy &Made = H.Out.Copies[*Index];
    Made.UsedWithin = UsedWithin;
    if (Made.ChangesNothing) {
      // If this copy goes, the one that brought the bytes has to stay.
      H.Store.markRead(objectOf(Request.From.Bits));
      H.Store.markRead(Target);
      Made.ReadWithin = Made.Loops.size();
      return;
    }
  }

  Side By = !Way                        ? Side::Either
            : statesDevice(*Way, false) ? Side::Device
                                        : Side::Host;
  H.Store.copyValues(Request.To, Request.From, Bytes, By);
  // It may be read at any moment from now on.
  bool IsWatched =
      !Target || H.Store.isContended(Target) ||
      Work.useBeside(Request.Stream.value_or(Value::pointer(0)), Target);
  if (Index && IsWatched)
    H.Events.emit(&HostObserver::copiesRead, UnreadCopy{*Index});
  if (!Target)
    return;
  std::optional<unsigned> Download;
  if (Way == Direction::HostToHost && State.Sent)
    Download = Records.downloadBehind(Request.From, State.FromRange);
  Contents &Held = H.Now.write(Target);
  Held.Version =
      H.Past.add({Held.Version, State.ToRange, State.Sent, Index, Download});
  if (Way != Direction::HostToHost)
    Records.overwrite(Target, State.ToRange, Request.Site);
  if (Index && !IsWatched)
    H.Store.watchReads(Target, *Index);
  if (Index)
    Records.complete(*Index);
}

} // namespace cudamem
