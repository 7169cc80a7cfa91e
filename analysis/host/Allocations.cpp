#include "analysis/host/Allocations.h"

using namespace clang;

namespace cudamem {

Value Allocations::allocate(Storage Kind, const Value &Bytes, const Expr *Site,
                            StringRef Allocator, std::optional<Value> Device) {
  // On a path that did not make it, it is as good as freed.
  ContentsPtr Unborn = new Contents;
  Unborn->Life = Liveness::Freed;
  bool IsSized = Bytes.isConstant() && Bytes.Bits > 0;
  ObjectId Id = H.Now.addObject(
      {.Kind = Kind, .Bytes = IsSized ? Bytes.Bits : 0, .Initial = Unborn});
  H.Now.write(Id).Life = Liveness::Live;
  for (SymbolId Leaf : H.Names.leaves(Bytes.Symbol))
    H.Names.set(Role::PassedOn, Leaf, false);
  DeviceState Owner = Gpus.state();
  if (Device && !isSame(*Device, Owner.Number))
    Owner = {*Device, {}};
  Origins[Id] = {Site, Allocator.str(), "", Owner, Bytes, H.Here.callers(Site)};
  Origins[Id].Capture = Work.capture();
  if (Kind != Storage::Heap)
    H.Here.noteEvent();
  Work.HasHostMemory |= Kind == Storage::Pinned || Kind == Storage::Managed;
  H.Events.emit(&HostObserver::allocated, Id, Site);
  return Value::pointer(addressOf(Id));
}

Storage Allocations::storageOfNew() const {
  return H.Source.Found.ReplacesNew ? Storage::Foreign : Storage::Heap;
}

void Allocations::pointerStored(const Value &Pointer, const Expr *Target,
                                const NamedDecl *Holder) {
  auto Made = Origins.find(objectOf(Pointer.Bits));
  if (Made == Origins.end())
    return;
  // A helper's own variable gives way to the one in which its caller keeps it.
  Allocated &Named = Made->second;
  if (!Named.Name.empty() && Named.NamedAtDepth <= H.Here.frame()->Depth)
    return;
  const auto *Field = dyn_cast_or_null<MemberExpr>(Target);
  std::string Name(identifierOf(Field ? Field->getMemberDecl() : Holder));
  if (Field && !identifierOf(Holder).empty() && identifierOf(Holder) != Name)
    Name = identifierOf(Holder).str() + "." + Name;
  if (!Name.empty() && !isa_and_nonnull<ParmVarDecl>(Holder) &&
      !(Holder && Holder->isImplicit())) {
    Named.Name = std::move(Name);
    Named.NamedAtDepth = H.Here.frame()->Depth;
  }
}

Buffer Allocations::describe(ObjectId Id) const {
  const Object *O = H.Now.object(Id);
  if (!O)
    return {Storage::External};
  Buffer Described{Inspected.contains(Id)      ? Storage::External
                   : OfContainers.contains(Id) ? storageOfNew()
                                               : O->Kind,
                   identifierOf(O->Declaration).str()};
  if (O->Bytes)
    Described.Bytes = O->Bytes;
  Places &Where = H.Source.Where;
  if (auto Made = Origins.find(Id); Made != Origins.end()) {
    Described.Name = Made->second.Name;
    Described.Allocator = Made->second.Allocator;
    Described.Origin = Made->second.Origin;
    Described.IsOfTemporary = Made->second.IsOfTemporary;
    Described.Owner = Gpus.describe(Made->second.Owner);
    if (Made->second.Site)
      Described.Allocated = Where.of(Made->second.Site);
  } else if (O->Declaration && O->Kind != Storage::Foreign) {
    Described.Allocated = Where.of(O->Declaration);
  }
  return Described;
}

std::optional<Place> Allocations::freedAt(const Value &Pointer) const {
  ObjectId Id = objectOf(Pointer.Bits);
  if (Pointer.mayBeElsewhere() || H.Now.read(Id).Life != Liveness::Freed)
    return std::nullopt;
  auto Made = Origins.find(Id);
  if (Made == Origins.end() || !Made->second.FreedAt)
    return std::nullopt;
  // The other thread may wait until this one is done with it.
  if (H.Others.areConcurrent() &&
      Made->second.FreedByThread != H.Others.running())
    return std::nullopt;
  return H.Source.Where.of(Made->second.FreedAt);
}

void Allocations::release(const Value &Pointer, Storage Expected,
                          const Expr *Site, StringRef Callee) {
  ObjectId Id = H.Pointers.soleObject(Pointer);
  if (!Id) {
    for (ObjectId Target : H.Pointers.targetsOf(Pointer))
      if (Origins.contains(Target) &&
          H.Now.read(Target).Life != Liveness::Freed) {
        H.Now.write(Target).Life = Liveness::MaybeFreed;
        H.Now.write(Target).Version = 0;
      }
    return;
  }
  H.Events.emit(&HostObserver::freeing,
                FreeEvent{Pointer, Id, Expected, Site, Callee});
  auto Made = Origins.find(Id);
  if (Made != Origins.end() && !H.hasFailed()) {
    Made->second.FreedAt = Site;
    Made->second.FreedByThread = H.Others.running();
  }
  // A graph allocates and frees each time that it is launched, so the order of
  // the calls tells only within one capture.
  bool IsForGood =
      Made == Origins.end() || Made->second.Capture == Work.capture();
  Contents &Held = H.Now.write(Id);
  Held.Life = IsForGood ? Liveness::Freed : Liveness::MaybeFreed;
  Held.Version = 0;
  Held.Unread.clear();
}

void Allocations::freeAllOn(const Value &Device, const Expr *Site) {
  for (auto &[Id, Made] : Origins) {
    Storage Kind = H.Now.object(Id)->Kind;
    if (isPageable(Kind) || Kind >= Storage::Foreign || Made.IsPooled ||
        Made.IsRegistered || H.Now.read(Id).Life == Liveness::Freed ||
        Gpus.surelyDiffer(Made.Owner.Number, Device))
      continue;
    bool IsCertain = isSame(Made.Owner.Number, Device) && !H.hasFailed();
    H.Now.write(Id).Life = IsCertain ? Liveness::Freed : Liveness::MaybeFreed;
    if (IsCertain) {
      Made.WasReset = true;
      Made.FreedAt = Site;
      Made.FreedByThread = H.Others.running();
    }
  }
}

void Allocations::forgetSize(const Value &Pointer) {
  if (Object *Buffer = H.Now.objectAt(Pointer))
    Buffer->Bytes = 0;
  if (auto Made = Origins.find(objectOf(Pointer.Bits)); Made != Origins.end())
    Made->second.Bytes = Value::unknown(ValueKind::Integer);
}

void Allocations::pin(const Value &Pointer) {
  for (ObjectId Id : H.Pointers.targetsOf(Pointer)) {
    Object *O = H.Now.object(Id);
    if (O && O->Kind == Storage::Foreign)
      Inspected.insert(Id);
    if (!O || !isPageable(O->Kind))
      continue;
    O->Kind = Storage::Pinned;
    // The next kernel that may write anywhere has to see that it can write
    // this.
    H.Now.write(Id).IsUnobserved = false;
    Work.HasHostMemory = true;
    if (auto Made = Origins.find(Id); Made != Origins.end())
      Made->second.IsRegistered = true;
  }
}

void Allocations::tune(const Value &Pointer) {
  H.Events.emit(&HostObserver::advised, Pointer);
  // Only a system with HMM or ATS takes such advice for pageable memory.
  if (const Object *O = H.Now.objectAt(Pointer); O && isPageable(O->Kind))
    inspect(Pointer);
}

Value Allocations::newHandle(Allocated Made) {
  H.Here.noteEvent();
  ObjectId Id = H.Now.addObject({.Kind = Storage::Abstract, .Ignored = true});
  Origins[Id] = std::move(Made);
  return Value::pointer(addressOf(Id));
}

Value Allocations::deviceOfHandle(const Value &Handle) {
  if (auto Made = Origins.find(objectOf(Handle.Bits)); Made != Origins.end())
    return Made->second.Owner.Number;
  // The default streams are small numbers, and belong to the current device.
  return Handle.isConstant() && !objectOf(Handle.Bits)
             ? Gpus.current()
             : H.Values.symbolic(0, FromImprecision);
}

} // namespace cudamem
