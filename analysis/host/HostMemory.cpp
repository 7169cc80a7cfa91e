#include "analysis/host/HostMemory.h"

#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

/// Whether \p Named is a `dim3`, or a field of one.
bool isShape(const NamedDecl *Named) {
  const auto *Typed = dyn_cast_or_null<ValueDecl>(Named);
  const auto *Field = dyn_cast_or_null<FieldDecl>(Named);
  return Typed &&
         (identifierOf(
              Typed->getType().getNonReferenceType()->getAsRecordDecl()) ==
              "dim3" ||
          (Field && identifierOf(Field->getParent()) == "dim3"));
}

} // namespace

void HostMemory::recordWrite(ObjectId Id, const Extent &Range) {
  noteUse(Id, true);
  Events.emit(&HostObserver::written, Id, Side::Host);
  if (uint32_t Previous = Now.read(Id).Version)
    Now.write(Id).Version = Past.add({Previous, Range});
}

Value HostMemory::asInput(Value Unknown, const Value &Address, QualType Type,
                          const Expr *Site) {
  if (!Inputs.canBeSize(Type))
    return Unknown;
  const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Site);
  const auto *Field = dyn_cast_or_null<MemberExpr>(
      Element && Element->getBase()
                     ->IgnoreParenImpCasts()
                     ->getType()
                     ->isArrayType()
          ? Element->getBase()->IgnoreParenImpCasts()
          : Site);
  const Object *O = Now.objectAt(Address);
  bool IsVariable = O && !Address.Symbol &&
                    (O->Kind <= Storage::Static || O->Kind == Storage::Foreign);
  // The elements of a buffer are data.
  if (!IsVariable && !Field)
    return Unknown;
  const NamedDecl *Holder =
      IsVariable ? O->Declaration : Field->getMemberDecl();
  // Whoever made a launch's shape made it to fit the kernel.
  if ((IsVariable && !Holder && O->Kind == Storage::Stack) || isShape(Holder) ||
      (Field && isShape(Field->getMemberDecl())))
    return Unknown;
  // Nor can a user choose what a library works out on the way.
  if (IsVariable && Holder && O->Kind == Storage::Stack && isInLibrary(Holder))
    return Unknown;
  // Only a program's own record of the warp's size has this stand-in.
  InputSource From =
      Unknown.Bits == WarpSize ? InputSource::Machine : InputSource::Stored;
  FoundInput Input{
      {Holder, offsetOf(Address.Bits)}, From, Types.scalar(Type), Site, Holder};
  Input.MayBeWorkedOut =
      Pointers.targetsOf(Address).contains(Pointers.external()) ||
      (O && O->Kind != Storage::Foreign && Inputs.isReworked(*O));
  return Inputs.admit(std::move(Unknown), std::move(Input));
}

Value HostMemory::loadUntracked(const Value &Address, QualType Type,
                                const Expr *Site) {
  ObjectSet Targets = Pointers.targetsOf(Address);
  ScalarType Scalar = Types.scalar(Type);
  Value Result = Values.unknown(Type, Site);
  for (ObjectId Id : llvm::reverse(Targets)) {
    markRead(Id);
    if (Scalar.Kind == ValueKind::Pointer) {
      Extent Range =
          arrayAround(Address).value_or(Extent{-ToTheEnd, 2 * ToTheEnd});
      for (const Cell &C : Now.read(Id).overlapping(Range.Offset, Range.Size))
        Pointers.escape(C.Held);
      continue;
    }
    if (auto Held =
            Now.readCell(addressOf(Id) + offsetOf(Address.Bits), Scalar)) {
      Result.Bits = Held->Bits;
      Names[Result.Symbol].Origins |= FromImprecision;
    }
  }
  if (Targets.size() == 1 && Targets[0] == Pointers.external() &&
      !Type.isVolatileQualified())
    return asInput(std::move(Result), Address, Type, Site);
  // An entry of a table of functions is one of them.
  if (Scalar.Kind == ValueKind::Pointer && Targets.size() == 1 &&
      !Now.read(Targets[0]).Generation && Type->isFunctionPointerType() &&
      !Now.read(Targets[0]).Cells.empty()) {
    llvm::SmallVector<Cell> Entries(Now.read(Targets[0]).Cells);
    llvm::erase_if(Entries,
                   [&](const Cell &C) { return !functionAt(Now, C.Held); });
    if (!Entries.empty() &&
        Entries.size() == Now.read(Targets[0]).Cells.size()) {
      Result = Entries.front().Held;
      for (const Cell &C : Entries)
        Result = Values.either(Result, C.Held, true);
    }
  }
  return Result;
}

Value HostMemory::load(const Value &Address, QualType Type, const Expr *Site) {
  if (!Now.active())
    return {};
  ObjectId Id = Pointers.soleObject(Address);
  if (Id >= FirstLastingObject && Site)
    Events.emit(&HostObserver::hostUsed, Address, Site);
  if (Type.isVolatileQualified())
    meetOtherThreads();
  if (!Id || Address.Symbol || Type.isVolatileQualified())
    return loadUntracked(Address, Type, Site);
  ScalarType Scalar = Types.scalar(Type);
  int64_t Offset = offsetOf(Address.Bits);
  markRead(Id, {Offset, Scalar.Bytes});
  if (Others.mayBeChanging(*Now.object(Id)))
    return loadUntracked(Address, Type, Site);
  if (Type->isCharType())
    if (std::optional<StringRef> Text = Strings.at(Address))
      return Value::integer(wrap(Text->empty() ? 0 : Text->front(), Scalar));
  std::optional<Value> Held = Now.readCell(Address.Bits, Scalar);
  if (!Held && !Now.read(Id).overlapping(Offset, Scalar.Bytes).empty())
    return loadUntracked(Address, Type, Site);
  Value Result =
      Held ? std::move(*Held) : Values.unwrittenValue(Id, Offset, Type, Site);
  if (!Held && Now.read(Id).Generation)
    Result = asInput(std::move(Result), Address, Type, Site);
  if (!Result.Symbol)
    return Result;
  if (const auto *Variable = dyn_cast_or_null<DeclRefExpr>(Site);
      Variable && !Names[Result.Symbol].Name)
    Names[Result.Symbol].Name = Variable->getDecl();
  if (isa_and_nonnull<ArraySubscriptExpr, CXXOperatorCallExpr>(Site) &&
      !Names[Result.Symbol].Element)
    Names[Result.Symbol].Element = Address.Bits;
  return Unknowns::refine(Now, std::move(Result));
}

void HostMemory::store(const Value &Address, QualType Type, Value New,
                       const Expr *Site) {
  if (!Now.active())
    return;
  ObjectId Id = Pointers.soleObject(Address);
  if (Id >= FirstLastingObject && Site)
    Events.emit(&HostObserver::hostUsed, Address, Site);
  int64_t Bytes = Types.scalar(Type).Bytes;
  if (!Id || Address.Symbol) {
    Pointers.escape(New);
    return forget(Address, Bytes);
  }
  if (New.Unknown)
    New = Values.unknown(Type, nullptr);
  const NamedDecl *Holder = Now.object(Id)->Declaration;
  if (New.Symbol && !Names[New.Symbol].Name) {
    const auto *Field = dyn_cast_or_null<MemberExpr>(Site);
    Names[New.Symbol].Name = Field ? Field->getMemberDecl() : Holder;
    Inputs.applySettings(New);
  }
  if (New.Kind == ValueKind::Pointer)
    Events.emit(&HostObserver::pointerStored, New, Site, Holder);
  recordWrite(Id, {offsetOf(Address.Bits), Bytes});
  Now.writeCell(Address.Bits, Bytes, std::move(New), Now.present());
}

std::optional<Extent> HostMemory::arrayAround(const Value &Address) const {
  for (SymbolId Id = Address.Symbol; Id; Id = Names[Id].Left.Id) {
    if (auto Known = Confined.find(Id); Known != Confined.end())
      return Known->second;
    if (Names[Id].Op != Operator::Advance)
      break;
  }
  return std::nullopt;
}

void HostMemory::forget(const Value &Address, int64_t Bytes) {
  ObjectId Id = Pointers.soleObject(Address);
  std::optional<Extent> Range = Address.Symbol
                                    ? arrayAround(Address)
                                    : Extent{offsetOf(Address.Bits), Bytes};
  if (Id && Range) {
    recordWrite(Id, *Range);
    return Now.eraseCells(Id, Range->Offset, Range->Size);
  }
  for (ObjectId Target : Pointers.targetsOf(Address))
    markWritten(Target, Side::Host);
}

void HostMemory::copyValues(const Value &To, const Value &From,
                            const Value &Bytes, Side By) {
  ObjectId Target = Pointers.soleObject(To), Origin = Pointers.soleObject(From);
  ObjectSet Origins = Pointers.targetsOf(From);
  for (ObjectId Id : Origins)
    markRead(Id);
  if (Target) {
    noteUse(Target, true);
    Events.emit(&HostObserver::written, Target, By);
  }
  bool IsPlaced = Target && !To.Symbol;
  if (IsPlaced && Origin && !From.Symbol && Bytes.isConstant())
    return Now.copyCells(To.Bits, From.Bits,
                         std::clamp<int64_t>(Bytes.Bits, 0, ToTheEnd),
                         Now.present());
  for (ObjectId Id : Origins)
    for (const Cell &C : Now.read(Id).Cells)
      Pointers.escape(C.Held);
  if (std::optional<Extent> Array = Target ? arrayAround(To) : std::nullopt)
    return Now.eraseCells(Target, Array->Offset, Array->Size);
  if (Target)
    return Now.eraseCells(Target, IsPlaced ? offsetOf(To.Bits) : 0,
                          IsPlaced && Bytes.isConstant()
                              ? std::clamp<int64_t>(Bytes.Bits, 0, ToTheEnd)
                              : ToTheEnd);
  for (ObjectId Id : Pointers.targetsOf(To))
    markWritten(Id, By);
}

void HostMemory::copy(const Value &To, const Value &From, QualType Type,
                      const Expr *ToSite, const Expr *FromSite) {
  if (!Now.active() || Layout::isEmptyClass(Type))
    return;
  if (ToSite)
    Events.emit(&HostObserver::hostUsed, To, ToSite);
  if (FromSite)
    Events.emit(&HostObserver::hostUsed, From, FromSite);
  // Values that nothing has written get their symbols first, so that the copy
  // and the original agree.
  llvm::SmallVector<std::pair<const Member *, Value>> Unwritten;
  ObjectId Origin = Pointers.soleObject(From), Target = Pointers.soleObject(To);
  if (Origin && (Now.read(Origin).Generation || Now.read(Origin).RestIsZero) &&
      !From.Symbol && Target && !To.Symbol)
    for (const Member &M : Types.members(Type))
      if (Now.read(Origin)
              .overlapping(offsetOf(From.Bits) + M.Offset, Types.size(M.Type))
              .empty())
        Unwritten.push_back(
            {&M,
             isShape(M.Field)
                 ? Values.unwrittenValue(Origin, offsetOf(From.Bits) + M.Offset,
                                         M.Type, nullptr)
                 : load(Values.advance(From, M.Offset), M.Type, nullptr)});
  for (auto &[M, Held] : Unwritten)
    if (Held.Symbol && M->Field)
      Names[Held.Symbol].Name = M->Field;
  Value Bytes = Value::integer(Types.size(Type));
  copyValues(To, From, Bytes, Side::Host);
  if (Target)
    recordWrite(Target, Extent::of(To, Bytes));
  for (auto &[M, Held] : Unwritten)
    Now.writeCell(To.Bits + M->Offset, Types.scalar(M->Type).Bytes, Held,
                  Now.present());
}

void HostMemory::fill(const Value &Address, const Value &Bytes,
                      const Expr *Site, Side By, bool IsZero) {
  copyValues(Address, Value::pointer(0), Bytes, By);
  ObjectId Id = Pointers.soleObject(Address);
  if (!Id)
    return;
  Contents &Held = Now.write(Id);
  Held.Version = Past.add({.Previous = Held.Version,
                           .Range = Extent::of(Address, Bytes),
                           .Fill = Site});
  Held.RestIsZero = IsZero && Address.isConstant() && Bytes.isConstant() &&
                    !offsetOf(Address.Bits) &&
                    Bytes.Bits == Now.object(Id)->Bytes;
}

} // namespace cudamem
