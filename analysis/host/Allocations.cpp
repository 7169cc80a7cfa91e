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
  Origins[Id] = {Site, Allocator.str(), "", Owner, Bytes};
  Events += Kind != Storage::Heap;
  Work.HasHostMemory |= Kind == Storage::Pinned || Kind == Storage::Managed;

  if (Out.Options.DeviceMemoryBudget && !H->Now.Failed && isOnDevice(Kind) &&
      IsSized) {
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

Storage Runtime::storageOfNew() const {
  return H->Source.Found.ReplacesNew ? Storage::Foreign : Storage::Heap;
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
  // The other thread may wait until this one is done with it.
  if (H->Others.areConcurrent() &&
      Made->second.FreedByThread != H->Others.running())
    return std::nullopt;
  return H->Source.Where.of(Made->second.FreedAt);
}

Misuse *Runtime::misuse(MisuseKind Kind, const Value &Pointer, const Expr *Site,
                        StringRef Callee) {
  if (H->Now.Failed)
    return nullptr;
  return &Out.Misuses.emplace_back(Misuse{eventAt(Site), Kind,
                                          describe(objectOf(Pointer.Bits)),
                                          Callee.str(), freedAt(Pointer)});
}

/// Remembers which copies' bytes the buffer held to the end. Each path that
/// frees it has to agree.
void Runtime::noteFree(ObjectId Id, Origin &Freed, const Expr *Site) {
  bool IsFirst = !std::exchange(Freed.WasFreed, true);
  Freed.FreedAt = Site;
  Freed.FreedByThread = H->Others.running();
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
  bool IsKnown = Made != Origins.end();
  bool IsRegistered =
      Kind == Storage::Pinned && (!IsKnown || Made->second.IsRegistered);
  // Freeing what a reset took fails, but does no harm.
  if (ConcernsCuda && Site && !Pointer.Loose && Kind < Storage::Foreign &&
      !(IsRegistered && Expected == Storage::Heap) &&
      !(IsKnown && Made->second.WasReset)) {
    Storage FreedAs = IsRegistered                       ? Storage::Heap
                      : IsKnown && Made->second.IsPooled ? Storage::Pool
                                                         : Kind;
    if (freedAt(Pointer)) {
      misuse(MisuseKind::UseAfterFree, Pointer, Site, Callee);
    } else if (!canFree(Expected, FreedAs)) {
      if (Misuse *Wrong = misuse(MisuseKind::WrongFree, Pointer, Site, Callee);
          Wrong && IsRegistered)
        Wrong->Target.Kind = IsKnown ? Storage::Heap : Storage::Static;
    } else if (Pointer.isConstant() && offsetOf(Pointer.Bits)) {
      misuse(MisuseKind::InteriorFree, Pointer, Site, Callee);
    }
  }
  if (IsKnown && !H->Now.Failed)
    noteFree(Id, Made->second, Site);
  Contents &Held = H->write(Id);
  Held.Life = Liveness::Freed;
  Held.Version = 0;
  Held.Unread.clear();
}

/// Memory from pools is not the context's, and outlasts it.
void Runtime::freeAllOn(const Value &Device, const Expr *Site) {
  for (auto &[Id, Made] : Origins) {
    Storage Kind = H->Objects.find(Id)->Kind;
    if (isPageable(Kind) || Kind >= Storage::Foreign || Made.IsPooled ||
        Made.IsRegistered || H->read(Id).Life == Liveness::Freed ||
        surelyDiffer(Made.Owner.Number, Device))
      continue;
    bool IsCertain = isSame(Made.Owner.Number, Device) && !H->Now.Failed;
    H->write(Id).Life = IsCertain ? Liveness::Freed : Liveness::MaybeFreed;
    if (IsCertain) {
      Made.WasReset = true;
      Made.FreedAt = Site;
      Made.FreedByThread = H->Others.running();
    }
  }
}

Migration *Runtime::migrate(ObjectId Id, bool ToHost, const Expr *Site) {
  Origin &Made = Origins[Id];
  if (Made.WasLastOnHost == ToHost || H->Now.Failed)
    return nullptr;
  Made.HostTurn.reset();
  if (!std::exchange(Made.WasLastOnHost, ToHost) || Loops.empty())
    return nullptr;
  Buffer Moved = describe(Id);
  if (Moved.Name.empty())
    Moved.Name = identifierOf(H->Objects.find(Id)->Declaration);
  unsigned Within = llvm::count_if(Loops, [&](const ActiveLoop &L) {
    return Made.Site && L.ObjectsBefore < H->Objects.find(Id)->Serial;
  });
  Migration Turn{eventAt(Site), std::move(Moved), Id, ToHost};
  Turn.AllocatedWithin = Within;
  return &Out.Migrations.emplace_back(std::move(Turn));
}

void Runtime::useManaged(const Value &Address, const Expr *Site) {
  ObjectId Id = objectOf(Address.Bits);
  int64_t First = offsetOf(Address.Bits);
  int64_t Past = First + H->Types.size(Site->getType());
  if (Migration *Turn = migrate(Id, true, Site)) {
    Turn->HostRange = {First, Past};
    Origins[Id].HostTurn = Out.Migrations.size() - 1;
  }
  if (!Origins[Id].HostTurn)
    return;
  auto &Range = Out.Migrations[*Origins[Id].HostTurn].HostRange;
  // A call such as `memset` uses more than its own type tells.
  if (Range && Address.isConstant() && Site->isGLValue())
    Range = {std::min(Range->first, First), std::max(Range->second, Past)};
  else
    Range.reset();
}

void Runtime::pin(const Value &Pointer) {
  HostThread::ObjectSet Targets;
  H->addTargets(Pointer, Targets);
  for (ObjectId Id : Targets) {
    Object *O = H->Objects.find(Id);
    if (!O || !isPageable(O->Kind))
      continue;
    O->Kind = Storage::Pinned;
    Work.HasHostMemory = true;
    if (auto Made = Origins.find(Id); Made != Origins.end())
      Made->second.IsRegistered = true;
  }
}

// A pointer that we cannot place tunes object 0, which stands for all.
void Runtime::tune(const Value &Pointer) {
  Tuned.insert(H->soleObject(Pointer));
  // Only a system with HMM or ATS takes such advice for pageable memory.
  if (const Object *O = H->objectAt(Pointer); O && isPageable(O->Kind))
    inspect(Pointer);
}

void Runtime::hostUses(const Value &Address, const Expr *Site) {
  ObjectId Id = H->soleObject(Address);
  if (!Id)
    return;
  Storage Kind = H->Objects.find(Id)->Kind;
  if (Kind == Storage::Managed)
    useManaged(Address, Site);
  if (isPageable(Kind) || Address.Loose)
    return;
  if (freedAt(Address))
    misuse(MisuseKind::UseAfterFree, Address, Site, "");
  // A library's function for both sides may show us its device code.
  else if (isOnDevice(Kind) && !(isMarked<CUDADeviceAttr>(H->Top->Function) &&
                                 H->Source.isInLibrary(H->Top->Function)))
    misuse(MisuseKind::HostDereference, Address, Site, "");
}

} // namespace cudamem
