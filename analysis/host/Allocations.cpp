// Buffers: who made them, where they live, and uses that cannot work there.

#include "analysis/host/Runtime.h"

using namespace clang;

namespace cudamem {
namespace {

/// Whether a function that frees \p Expected takes memory of kind \p Actual.
bool canFree(Storage Expected, Storage Actual) {
  if (Expected == Storage::Device)
    return Actual == Storage::Device || Actual == Storage::Pool ||
           Actual == Storage::Managed;
  return Expected == Actual;
}

} // namespace

Value Runtime::allocate(Storage Kind, const Value &Bytes, const Expr *Site,
                        StringRef Allocator, std::optional<Value> Device) {
  // On a path that did not make it, it is as good as freed.
  ContentsPtr Unborn = new Contents;
  Unborn->Life = Liveness::Freed;
  bool IsSized = Bytes.isConstant() && Bytes.Bits > 0;
  ObjectId Id = H->Objects.add(
      {.Kind = Kind, .Bytes = IsSized ? Bytes.Bits : 0, .Initial = Unborn});
  H->write(Id).Life = Liveness::Live;
  for (SymbolId Leaf : H->Names.leaves(Bytes.Symbol))
    H->Names[Leaf].IsSize = true;
  DeviceState Owner = deviceState();
  if (Device && !isSame(*Device, Owner.Number))
    Owner = {*Device, {}};
  Origins[Id] = {Site, Allocator.str(), "", Owner};
  Events += Kind != Storage::Heap;

  if (Out.Options.DeviceMemoryBudget && isOnDevice(Kind) && IsSized) {
    Allocation Made{eventAt(Site), describe(Id)};
    for (const auto &[Other, From] : Origins)
      if (const Object &O = *H->Objects.find(Other);
          isOnDevice(O.Kind) && !O.Escaped &&
          isSame(From.Owner.Number, Owner.Number) &&
          H->read(Other).Life == Liveness::Live)
        Made.LiveBytes += O.Bytes;
    Out.Allocations.push_back(std::move(Made));
  }
  return Value::pointer(addressOf(Id));
}

void Runtime::nameBuffer(const Value &Pointer, const Expr *Target,
                         const NamedDecl *Holder) {
  auto Made = Origins.find(objectOf(Pointer.Bits));
  if (Made == Origins.end())
    return;
  // A helper's own variable gives way to the one in which its caller keeps it.
  Origin &Named = Made->second;
  if (!Named.Name.empty() && Named.NamedAtDepth <= H->Top->Depth)
    return;
  const auto *Field = dyn_cast_or_null<MemberExpr>(Target);
  std::string Name(identifierOf(Field ? Field->getMemberDecl() : Holder));
  if (Field && !identifierOf(Holder).empty() && identifierOf(Holder) != Name)
    Name = identifierOf(Holder).str() + "." + Name;
  if (!Name.empty() && !isa_and_nonnull<ParmVarDecl>(Holder) &&
      !(Holder && Holder->isImplicit())) {
    Named.Name = std::move(Name);
    Named.NamedAtDepth = H->Top->Depth;
  }
}

Buffer Runtime::describe(ObjectId Id) {
  const Object *O = H->Objects.find(Id);
  if (!O)
    return {Storage::External};
  Buffer Described{Inspected.contains(Id) ? Storage::External : O->Kind,
                   identifierOf(O->Declaration).str()};
  if (O->Bytes)
    Described.Bytes = O->Bytes;
  Places &Where = H->Source.Where;
  if (auto Made = Origins.find(Id); Made != Origins.end()) {
    Described.Name = Made->second.Name;
    Described.Allocator = Made->second.Allocator;
    Described.Owner = describe(Made->second.Owner);
    if (Made->second.Site)
      Described.Allocated = Where.of(Made->second.Site);
  } else if (O->Declaration && O->Kind != Storage::Foreign) {
    Described.Allocated = Where.of(O->Declaration);
  }
  return Described;
}

std::optional<Place> Runtime::freedAt(const Value &Pointer) {
  ObjectId Id = objectOf(Pointer.Bits);
  if (Pointer.Loose || H->read(Id).Life != Liveness::Freed)
    return std::nullopt;
  auto Made = Origins.find(Id);
  if (Made == Origins.end() || !Made->second.FreedAt)
    return std::nullopt;
  return H->Source.Where.of(Made->second.FreedAt);
}

Misuse &Runtime::misuse(MisuseKind Kind, const Value &Pointer, const Expr *Site,
                        StringRef Callee) {
  return Out.Misuses.emplace_back(Misuse{eventAt(Site), Kind,
                                         describe(objectOf(Pointer.Bits)),
                                         Callee.str(), freedAt(Pointer)});
}

/// Remembers which copies' bytes the buffer held to the end. Each path that
/// frees it has to agree.
void Runtime::noteFree(ObjectId Id, Origin &Freed, const Expr *Site) {
  bool IsFirst = !std::exchange(Freed.WasFreed, true);
  Freed.FreedAt = Site;
  std::optional<unsigned> Upload;
  for (unsigned Index : Freed.Copies) {
    CopyState &State = stateOf(Index);
    bool IsTarget = objectOf(State.To.Bits) == Id;
    bool IsIntact = State.Sent &&
                    H->Past.identity(H->read(Id).Version,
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

void Runtime::release(const Value &Pointer, Storage Expected, const Expr *Site,
                      StringRef Callee) {
  ObjectId Id = H->soleObject(Pointer);
  if (!Id) {
    HostThread::ObjectSet Targets;
    H->addTargets(Pointer, Targets);
    for (ObjectId Target : Targets)
      if (Origins.contains(Target) && H->read(Target).Life != Liveness::Freed) {
        H->write(Target).Life = Liveness::MaybeFreed;
        H->write(Target).Version = 0;
      }
    return;
  }
  Storage Kind = H->Objects.find(Id)->Kind;
  bool ConcernsCuda = Expected != Storage::Heap || !isPageable(Kind);
  auto Made = Origins.find(Id);
  bool IsRegistered = Kind == Storage::Pinned &&
                      (Made == Origins.end() || Made->second.IsRegistered);
  if (ConcernsCuda && Site && !Pointer.Loose && Kind < Storage::Foreign &&
      !IsRegistered) {
    if (freedAt(Pointer))
      misuse(MisuseKind::UseAfterFree, Pointer, Site, Callee);
    else if (!canFree(Expected, Kind))
      misuse(MisuseKind::WrongFree, Pointer, Site, Callee);
  }
  if (Made != Origins.end())
    noteFree(Id, Made->second, Site);
  Contents &Held = H->write(Id);
  Held.Life = Liveness::Freed;
  Held.Version = 0;
  Held.Unread.clear();
}

void Runtime::migrate(ObjectId Id, bool ToHost, const Expr *Site) {
  if (Origins[Id].WasLastOnHost == ToHost)
    return;
  if (Origins[Id].WasLastOnHost && !Loops.empty()) {
    Buffer Moved = describe(Id);
    if (Moved.Name.empty())
      Moved.Name = identifierOf(H->Objects.find(Id)->Declaration);
    unsigned Within = llvm::count_if(Loops, [&](const ActiveLoop &L) {
      return Origins[Id].Site && L.ObjectsBefore < H->Objects.find(Id)->Serial;
    });
    Out.Migrations.push_back(
        {eventAt(Site), std::move(Moved), Id, ToHost, Within});
  }
  Origins[Id].WasLastOnHost = ToHost;
}

void Runtime::pin(const Value &Pointer) {
  HostThread::ObjectSet Targets;
  H->addTargets(Pointer, Targets);
  for (ObjectId Id : Targets) {
    Object *O = H->Objects.find(Id);
    if (!O || !isPageable(O->Kind))
      continue;
    O->Kind = Storage::Pinned;
    if (auto Made = Origins.find(Id); Made != Origins.end())
      Made->second.IsRegistered = true;
  }
}

// A pointer that we cannot place tunes object 0, which stands for all.
void Runtime::tune(const Value &Pointer) {
  Tuned.insert(H->soleObject(Pointer));
}

void Runtime::hostUses(const Value &Address, const Expr *Site) {
  ObjectId Id = H->soleObject(Address);
  if (!Id)
    return;
  Storage Kind = H->Objects.find(Id)->Kind;
  if (Kind == Storage::Managed)
    migrate(Id, true, Site);
  if (isPageable(Kind) || Address.Loose)
    return;
  if (freedAt(Address))
    misuse(MisuseKind::UseAfterFree, Address, Site, "");
  // On the device side of the parse, a function for both sides shows its device
  // code.
  else if (isOnDevice(Kind) && !isMarked<CUDADeviceAttr>(H->Top->Function))
    misuse(MisuseKind::HostDereference, Address, Site, "");
}

} // namespace cudamem
