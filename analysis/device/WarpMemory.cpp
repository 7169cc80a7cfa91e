#include "analysis/device/WarpMemory.h"

#include "analysis/facts/Budgets.h"

using namespace clang;

namespace cudamem {

namespace {

bool isPrivate(const Object &O) { return O.Kind <= Storage::Static; }

bool startsUnset(const Object &O) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(O.Declaration);
  const auto *Made =
      Variable ? dyn_cast_or_null<CXXConstructExpr>(Variable->getInit())
               : nullptr;
  return Variable && !isa<ParmVarDecl>(Variable) && O.Kind == Storage::Stack &&
         (!Variable->getInit() ||
          (Made && !Made->getNumArgs() && Made->getConstructor()->isTrivial() &&
           !Made->requiresZeroInitialization()));
}

bool differsInEachLane(const Value &Address, LaneMask Active) {
  return Address.Unknown & Active
             ? Address.FollowsData
             : laneCount(Active) > 1 &&
                   Address.first(Active) !=
                       Address.first(Active & (Active - 1));
}

} // namespace

bool WarpMemory::isSureToRun() const {
  return !Now.doubt().UnlikelyBranches && !Now.doubts(Doubt::Data) &&
         !Runner->isInFork() && !Now.doubts(Doubt::SkippedIterations);
}

std::optional<Gap> WarpMemory::doubtAbout(const Value &Address) const {
  if (Input.AssumedBlockAxes)
    return Gap::RunTimeShape;
  if (Address.StandIns || Address.Doubts.has(Doubt::Guess) ||
      Now.doubt().UnlikelyBranches)
    return Values.isLoaded(Address) ? Gap::DataDependent : Gap::RunTimeSize;
  if ((Address.Unknown & Now.active()) || Now.doubts(Doubt::Data) ||
      Runner->isInFork())
    return Gap::DataDependent;
  if (Now.doubts(Doubt::SkippedIterations))
    return Gap::SkippedIterations;
  return std::nullopt;
}

const Sample *WarpMemory::sample(const Value &Address, unsigned Width) {
  LaneMask Active = Now.active();
  if ((Address.Unknown & Active) && !Address.LanesAgree)
    return nullptr;
  Current = sampleOf(Address, Active, Width, Current.By);
  return &Current;
}

void WarpMemory::span(const Value &Address, const MemoryUse &Use) {
  const Object *O = Now.objectAt(Address);
  if (O && Use.Site && Now.active() && !doubtAbout(Address) &&
      !Now.doubts(Doubt::Guess))
    Events.emit(
        &WarpObserver::spanned,
        SpanEvent{Use, Runner->frame()->Function, Address, Now.active(), *O});
}

void WarpMemory::useLocal(Object &O, const Value &Address,
                          const MemoryUse &Use) {
  if (!O.WasStored && Use.Op == Operation::Load) {
    UnsetLoad = Use.Site;
  } else if (!std::exchange(O.WasStored, true) && Use.Site &&
             Use.Site == UnsetLoad && startsUnset(O) && Now.active() &&
             !Now.doubt().UnlikelyBranches &&
             !Now.doubts(Doubt::SkippedIterations) &&
             !Now.doubts(Doubt::Guess)) {
    Events.emit(
        &WarpObserver::updatedUnset,
        SpanEvent{Use, Runner->frame()->Function, Address, Now.active(), O});
  }
  int64_t Offset = offsetOf(Address.Bits);
  if (!Address.PerLane && Offset >= 0 && Offset + Use.Bytes <= O.Bytes)
    return;
  if (const auto *Array = dyn_cast_or_null<VarDecl>(O.Declaration);
      Array && Array->getType()->isConstantArrayType() &&
      !isInLibrary(Runner->frame()->Function))
    span(Address, Use);
}

void WarpMemory::access(const Value &Address, const MemoryUse &Use) {
  Object *O = Now.objectAt(Address);
  if (O && isPrivate(*O))
    return useLocal(*O, Address, Use);
  if (!Use.Site || !Now.active() || !Use.Bytes ||
      (O ? O->Kind == Storage::Abstract : !(Address.Unknown & Now.active())))
    return;
  unsigned Number = Sources.numberOf(Use, Runner->frame(),
                                     objectOf(Address.first(Now.active())), O);
  const AccessSource &From = Sources[Number];
  if (From.IsVolatile || Use.Op == Operation::Atomic)
    Order.signal();
  ++Requests;
  std::optional<Gap> Unsure = doubtAbout(Address);
  for (int64_t Piece = 0; Piece < std::min(Use.Bytes, budget::MaxLoggedBytes);
       Piece += From.Width) {
    Value At = Values.advance(Address, Piece);
    Events.emit(&WarpObserver::accessed,
                AccessEvent{Number, From, At, Now.active(),
                            sample(At, From.Width), O, Now.doubt(), Unsure,
                            Pace.weight(), Use.IsPartial, Use.Stored,
                            Use.IsAsynchronous, Use.UsesOldValue, isSureToRun(),
                            Runner->isInFork()});
  }
}

Value WarpMemory::loadLocal(const Value &Address, ScalarType Type) {
  auto At = [&](int64_t Bits) {
    std::optional<Value> Held = Now.readCell(Bits, Type);
    return Held ? std::move(*Held) : Value::unknown(Type.Kind);
  };
  if (Address.Unknown & Now.active())
    return Value::unknown(Type.Kind);
  if (!Address.PerLane && !Address.StandIns)
    return At(Address.Bits);
  Value Result;
  for (LaneMask Left = Now.active(); Left;) {
    Value Same = Value::pointer(Address.first(Left));
    LaneMask Group = equalLanes(Address, Same) & Left;
    Result =
        blend(Left == Now.active() ? AllLanes : Group, At(Same.Bits), Result);
    Left &= ~Group;
  }
  Result.dependOn(Address);
  return Result;
}

bool WarpMemory::isInPassedTable(const Object &O, const Value &Address,
                                 ScalarType Type) {
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(O.Declaration);
  return Parameter && Parameter->getDeclContext() == Input.Kernel &&
         Address.isUniform(Now.active()) &&
         !Now.readCell(Address.first(Now.active()), Type);
}

Value WarpMemory::contentsAt(const Value &Address, QualType Type,
                             const Expr *Site) {
  ScalarType Scalar = Types.scalar(Type);
  const Object *O = Now.objectAt(Address);
  if (O && isInPassedTable(*O, Address, Scalar))
    return Values.uniformUnknown(Type, Site);
  if (O && isPrivate(*O))
    return O->Ignored ? Value::unknown(Scalar.Kind)
                      : loadLocal(Address, Scalar);
  if (!O)
    return Values.unknown(Type, Site);
  if (Scalar.Kind == ValueKind::Real) {
    Value Data = Value::unknown(Scalar.Kind, Address.isUniform(Now.active()));
    Data.FollowsData = differsInEachLane(Address, Now.active());
    return Data;
  }

  int64_t Offset = offsetOf(Address.first(Now.active()));
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(O->Declaration);
      Variable && O->Kind != Storage::Shared) {
    for (const KernelInput::Constant &Given : Input.Constants)
      if (Given.Offset == Offset && Given.Bytes == Scalar.Bytes &&
          Scalar.Kind == ValueKind::Integer &&
          Address.isUniform(Now.active()) && !Address.StandIns &&
          Given.Variable == Source.Where.of(Variable->getCanonicalDecl()))
        return {.Bits = wrap(Given.Bits, Scalar), .IsRuntime = true};
    Value Table = Objects.tableOf(Variable);
    int64_t Distance = Table.Bits - (Address.first(Now.active()) - Offset);
    if (Table.Bits)
      return loadLocal(compute(Operator::Add, Address, Value::integer(Distance),
                               PointerType),
                       Scalar);
  }
  if (!Address.isUniform(Now.active())) {
    Value Data = Values.unknown(Type, Site);
    Data.DataStep = Scalar.Kind == ValueKind::Integer;
    Data.FollowsData = differsInEachLane(Address, Now.active());
    return Data;
  }
  if (Scalar.Kind == ValueKind::Pointer && !Address.StandIns)
    for (const KernelInput::Link &L : Input.Links)
      if (Address.first(Now.active()) ==
          Objects.addressOfBuffer(L.From) + L.Offset)
        return Value::pointer(Objects.addressOfBuffer(L.To) + L.Into);
  // The fields of one struct are different values; elements in a loop are not
  // worth telling apart.
  int64_t Field =
      Site && Layout::isAggregate(Site->getType())
          ? Offset % std::max<int64_t>(Types.size(Site->getType()), 1)
          : 0;
  return Values.uniformUnknown(Type, Site, Field);
}

Value WarpMemory::load(const Value &Address, QualType Type, const Expr *Site) {
  if (Address.isConstant() && objectOf(Address.Bits) < FirstLastingObject) {
    ScalarType Scalar = Types.scalar(Type);
    std::optional<Value> Held = Now.readCell(Address.Bits, Scalar);
    if (Held)
      return std::move(*Held);
    Object *O = Now.objectAt(Address);
    if (O)
      useLocal(*O, Address, {Operation::Load, Scalar.Bytes, 1, Site});
    return O && isInPassedTable(*O, Address, Scalar)
               ? Values.uniformUnknown(Type, Site)
               : Values.unknown(Type, Site);
  }
  access(Address,
         {Operation::Load, Types.size(Type), Types.alignment(Type), Site});
  return contentsAt(Address, Type, Site);
}

void WarpMemory::store(const Value &Address, QualType Type, Value New,
                       const Expr *Site) {
  Object *O = Now.objectAt(Address);
  if (!O || !isPrivate(*O))
    return access(Address, {.Op = Operation::Store,
                            .Bytes = Types.size(Type),
                            .Alignment = Types.alignment(Type),
                            .Site = Site,
                            .Stored = &New});
  int64_t Bytes = Types.scalar(Type).Bytes;
  useLocal(*O, Address, {Operation::Store, Bytes, 1, Site});
  if (O->Ignored)
    return;
  New.Doubts.addIf(Doubt::Guess, Now.doubts(Doubt::Guess));
  if (Address.Unknown & Now.active())
    return forget(Address, ToTheEnd);
  if (!Address.PerLane)
    return Now.writeCell(Address.Bits, Bytes, std::move(New), Now.active());
  for (LaneMask Left = Now.active(); Left;) {
    Value Same = Value::pointer(Address.first(Left));
    LaneMask Group = equalLanes(Address, Same) & Left;
    Now.writeCell(Same.Bits, Bytes, New, Group);
    Left &= ~Group;
  }
}

void WarpMemory::forget(const Value &Address, int64_t Bytes) {
  if (Object *O = Now.objectAt(Address))
    O->WasStored = true;
  int64_t First = Address.first(Now.active());
  if (!(Address.Unknown & Now.active()) && Address.isUniform(Now.active()))
    Now.eraseCells(objectOf(First), offsetOf(First), Bytes);
  else
    Now.eraseCells(objectOf(First), 0, ToTheEnd);
}

void WarpMemory::copy(const Value &To, const Value &From, QualType Type,
                      const Expr *ToSite, const Expr *FromSite) {
  int64_t Bytes = Types.size(Type);
  if (!Now.active() || Layout::isEmptyClass(Type))
    return;
  int64_t Alignment = Types.alignment(Type);
  access(From, {Operation::Load, Bytes, Alignment, FromSite});
  access(To, {Operation::Store, Bytes, Alignment, ToSite});
  const Object *Target = Now.objectAt(To), *Origin = Now.objectAt(From);
  if (!Target || !isPrivate(*Target) || Target->Ignored)
    return;
  if (Origin && isPrivate(*Origin) && !Origin->Ignored && To.isConstant() &&
      From.isConstant() && !Now.doubts(Doubt::Guess))
    return Now.copyCells(To.Bits, From.Bits, Bytes, Now.active());
  forget(To, Bytes);
  for (const Member &M : Types.members(Type))
    store(Values.advance(To, M.Offset), M.Type,
          contentsAt(Values.advance(From, M.Offset), M.Type, FromSite),
          nullptr);
}

} // namespace cudamem
