// A warp's loads and stores. Its own variables hold values; of all other memory
// only the addresses are kept.

#include "analysis/device/Warp.h"

#include "analysis/facts/Budgets.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {
namespace {

/// A function of more statements is a step of the algorithm, not an accessor.
constexpr unsigned MaxHelperStatements = 12;
constexpr unsigned WindowOffsetBits = 24;

bool isPrivate(const Object &O) { return O.Kind <= Storage::Static; }

Space spaceOf(const Object &O) {
  return O.Kind == Storage::Shared     ? Space::Shared
         : O.Kind == Storage::Constant ? Space::Constant
                                       : Space::Global;
}

/// Whether \p E makes no index of its own, but uses what the caller gave.
bool onlyPassesOn(const Expr *E) {
  bool Passes = true;
  walk(E, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Passes &=
          !isa<VarDecl>(Name->getDecl()) || (isa<ParmVarDecl>(Name->getDecl()));
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      Passes &= !Binary->isMultiplicativeOp() && !Binary->isShiftOp();
  });
  return Passes;
}

/// The alignment that the compiler can prove for the struct around a field.
unsigned fusableWidth(const Expr *Site, Space In, Layout &Types) {
  if (In == Space::Shared)
    return MaxAccessBytes;
  const auto *Field = dyn_cast<MemberExpr>(Site->IgnoreParenImpCasts());
  if (!Field || In != Space::Global)
    return 0;
  QualType Record = Field->getBase()->getType();
  return std::min<int64_t>(
      Types.alignment(Field->isArrow() ? Record->getPointeeType() : Record),
      MaxAccessBytes);
}

} // namespace

std::pair<const Expr *, const FunctionDecl *>
Warp::reportedAt(const Expr *Site) {
  const Frame *F = Top;
  for (; F->Caller && F->CallSite; F = F->Caller) {
    auto [Known, IsNew] = OnlyPassesOn.try_emplace(Site);
    if (IsNew) {
      const Body &Helper = Source.Code.of(F->Function);
      bool IsSmall = Helper.Statements <= MaxHelperStatements &&
                     !Helper.HasLoop && !Helper.ThreadAxes &&
                     !isLambdaCallOperator(F->Function);
      bool IsAccessor =
          Helper.Statements == 1 && isa<CXXMethodDecl>(F->Function);
      Known->second = Source.isInLibrary(F->Function) ||
                      (IsSmall && (IsAccessor || onlyPassesOn(Site)));
    }
    if (!Known->second)
      break;
    Site = F->CallSite;
  }
  return {Site, F->Function};
}

std::optional<Gap> Warp::doubtAbout(const Value &Address) const {
  if (Input.AssumedBlockAxes)
    return Gap::RunTimeShape;
  if (Address.StandIns || Address.IsGuessed || Now.Detours)
    return Guesses.loaded(Address.StandIns) ? Gap::DataDependent
                                            : Gap::RunTimeSize;
  if ((Address.Unknown & Now.Active) || Now.Uncertain || OpenForks)
    return Gap::DataDependent;
  return IsApproximate ? std::optional(Gap::SkippedIterations) : std::nullopt;
}

void Warp::findHazards(unsigned Record, const Sample *Made, const Object *O,
                       std::optional<Gap> Doubt,
                       std::optional<int64_t> Stored) {
  const AccessRecord &R = Log.Records[Record];
  if (!Made || !O)
    Doubt = Doubt.value_or(Gap::DataDependent);
  std::optional<Gap> OfBounds = Doubt;
  if (!Doubt) {
    bool IsSized = O->Bytes || (Made->Object == DynamicShared &&
                                Input.IsDynamicSharedKnown);
    if (!Position.IsFirstBlock && Input.AssumedGridAxes)
      OfBounds = Gap::RunTimeShape;
    else if (IsGuessedPath || ReadsOnlyAPart)
      OfBounds = Gap::RunTimeSize;
    else if (!IsSized)
      OfBounds = Gap::UnknownBufferSize;
    else
      Faults.checkBounds(Record, *Made, O->Bytes);
  }
  BoundsGap = std::max(BoundsGap, OfBounds);
  if (R.In != Space::Shared || !Position.IsFirstBlock ||
      R.Op == Operation::Atomic)
    return;
  if (!Doubt && LastBarrier && !R.IsVolatile)
    Faults.addShared(Record, *Made, R.Op, LastBarrier, Stored);
  else
    RaceGap = std::max<std::optional<Gap>>(
        RaceGap, Doubt.value_or(Gap::UnknownOrdering));
}

void Warp::access(const Value &Address, int64_t Bytes, int64_t Alignment,
                  Operation Op, const Expr *Site, bool IsAddress,
                  std::optional<int64_t> Stored) {
  const Object *O = objectAt(Address);
  if (!Site || !Now.Active || !Bytes || (O && isPrivate(*O)) ||
      (O ? O->Kind == Storage::Abstract : !(Address.Unknown & Now.Active)))
    return;
  ObjectId Id = objectOf(Address.first(Now.Active));
  AccessSource From{.Expression = Site, .IsAddress = IsAddress, .Op = Op};
  std::tie(From.Reported, From.Function) = reportedAt(Site);
  From.In = O ? spaceOf(*O) : Space::Global;
  From.Variable = From.In == Space::Global ? 0 : Id;
  // Inline PTX and intrinsics say how wide they are.
  unsigned Widest = From.In != Space::Global ? MaxAccessBytes
                    : IsAddress && Bytes == Alignment
                        ? WideAccessBytes
                        : Input.WidestGlobalAccess;
  From.Width = std::min<int64_t>({Alignment, Bytes & -Bytes, Widest});
  From.IsVolatile = Site->getType().isVolatileQualified();
  Signals += From.IsVolatile || Op == Operation::Atomic;
  if (!IsAddress && !From.IsVolatile)
    From.FusableWidth = fusableWidth(Site, From.In, Types);
  unsigned Record = Log.recordFor(From);

  std::optional<Gap> Doubt = doubtAbout(Address);
  std::optional<unsigned> Buffer = bufferOf(Id);
  if (Buffer && !Now.Detours && !IsOptionalPath && !BufferRecords[*Buffer])
    BufferRecords[*Buffer] = Record;
  Circumstances Around{Weight, Barriers, Now.Contradicted, Now.Uncertain};
  for (int64_t Piece = 0; Piece < std::min(Bytes, budget::MaxLoggedBytes);
       Piece += From.Width) {
    const Sample *Made =
        Log.add(Record, advance(Address, Piece), Now.Active, Around);
    if (Made && Buffer && !Now.Detours) {
      auto [Low, High] = std::ranges::minmax(Made->Lanes.Addresses);
      BufferUse &Use = Buffers[*Buffer];
      if (!objectOf(Low) && !objectOf(High)) {
        Use.Lowest = std::min(Use.Lowest, Low);
        Use.Highest = std::max(Use.Highest, High + From.Width);
      }
    }
    findHazards(Record, Made, O, Doubt, Stored);
  }
}

Value Warp::loadLocal(const Value &Address, ScalarType Type) {
  auto At = [&](int64_t Bits) {
    std::optional<Value> Held = readCell(Bits, Type);
    return Held ? std::move(*Held) : Value::unknown(Type.Kind);
  };
  if (Address.Unknown & Now.Active)
    return Value::unknown(Type.Kind);
  if (!Address.PerLane && !Address.StandIns)
    return At(Address.Bits);
  Value Result;
  for (LaneMask Left = Now.Active; Left;) {
    Value Same = Value::pointer(Address.first(Left));
    LaneMask Group = equalLanes(Address, Same) & Left;
    Result =
        blend(Left == Now.Active ? AllLanes : Group, At(Same.Bits), Result);
    Left &= ~Group;
  }
  Result.dependOn(Address);
  return Result;
}

Value Warp::uniformUnknown(QualType Type, const Expr *Site, int64_t Offset) {
  ScalarType Scalar = Types.scalar(Type);
  StandIns::Origin From{Site, Offset};
  if (Scalar.Kind == ValueKind::Real || !Site)
    return Value::unknown(Scalar.Kind, /*Alike=*/true);
  if (Scalar.Kind == ValueKind::Pointer) {
    ObjectId &Id = LoadedPointers[From];
    if (!Id)
      Id = Objects.add({.Kind = Storage::Device, .Ignored = true});
    Value Pointer = Value::pointer(addressOf(Id));
    Pointer.Loose = Pointer.IsRuntime = true;
    return Pointer;
  }
  bool IsSmall = Scalar.Bytes == 1 || Type->isEnumeralType();
  int64_t Typical = IsSmall ? 1 : wrap(Guesses.nextLoaded(), Scalar);
  return Guesses.makeLoaded(From, Typical, [&] {
    StringRef Text = Source.Where.textOf(Site->getSourceRange());
    bool IsShort = !Text.empty() && Text.size() <= 40 && !Text.contains('\n');
    return IsShort ? "'" + Text.str() + "'" : "a loaded value";
  });
}

Value Warp::contentsAt(const Value &Address, QualType Type, const Expr *Site) {
  ScalarType Scalar = Types.scalar(Type);
  const Object *O = objectAt(Address);
  if (O && isPrivate(*O))
    return O->Ignored ? Value::unknown(Scalar.Kind)
                      : loadLocal(Address, Scalar);
  if (!O)
    return unknown(Type, Site);
  if (Scalar.Kind == ValueKind::Real)
    return Value::unknown(Scalar.Kind, Address.isUniform(Now.Active));

  int64_t Offset = offsetOf(Address.first(Now.Active));
  if (const auto *Variable = dyn_cast_or_null<VarDecl>(O->Declaration);
      Variable && O->Kind != Storage::Shared) {
    for (const KernelInput::Constant &Given : Input.Constants)
      if (Given.Offset == Offset && Given.Bytes == Scalar.Bytes &&
          Scalar.Kind == ValueKind::Integer && Address.isUniform(Now.Active) &&
          !Address.StandIns &&
          Given.Variable == Source.Where.of(Variable->getCanonicalDecl()))
        return {.Bits = wrap(Given.Bits, Scalar), .IsRuntime = true};
    Value Table = tableOf(Variable);
    int64_t Distance = Table.Bits - (Address.first(Now.Active) - Offset);
    if (Table.Bits)
      return loadLocal(compute(Operator::Add, Address, Value::integer(Distance),
                               PointerType),
                       Scalar);
  }
  if (!Address.isUniform(Now.Active))
    return unknown(Type, Site);
  if (Scalar.Kind == ValueKind::Pointer && !Address.StandIns)
    for (const KernelInput::Link &L : Input.Links)
      if (Address.first(Now.Active) ==
          addressOf(FirstBuffer + L.From) + L.Offset)
        return Value::pointer(addressOf(FirstBuffer + L.To) + L.Into);
  // The fields of one struct are different values; elements in a loop are not
  // worth telling apart.
  int64_t Field =
      Site && Layout::isAggregate(Site->getType())
          ? Offset % std::max<int64_t>(Types.size(Site->getType()), 1)
          : 0;
  return uniformUnknown(Type, Site, Field);
}

Value Warp::load(const Value &Address, QualType Type, const Expr *Site) {
  if (Address.isConstant() && objectOf(Address.Bits) < FirstLastingObject) {
    ScalarType Scalar = Types.scalar(Type);
    std::optional<Value> Held = readCell(Address.Bits, Scalar);
    return Held ? std::move(*Held) : unknown(Type, Site);
  }
  access(Address, Types.size(Type), Types.alignment(Type), Operation::Load,
         Site, false);
  return contentsAt(Address, Type, Site);
}

void Warp::store(const Value &Address, QualType Type, Value New,
                 const Expr *Site) {
  const Object *O = objectAt(Address);
  if (!O || !isPrivate(*O))
    return access(Address, Types.size(Type), Types.alignment(Type),
                  Operation::Store, Site, false,
                  New.isConstant() && !New.IsRuntime ? std::optional(New.Bits)
                                                     : std::nullopt);
  if (O->Ignored)
    return;
  New.IsGuessed |= IsGuessedPath;
  if (Address.Unknown & Now.Active)
    return forget(Address, ToTheEnd);
  int64_t Bytes = Types.scalar(Type).Bytes;
  if (!Address.PerLane)
    return writeCell(Address.Bits, Bytes, std::move(New), Now.Active);
  for (LaneMask Left = Now.Active; Left;) {
    Value Same = Value::pointer(Address.first(Left));
    LaneMask Group = equalLanes(Address, Same) & Left;
    writeCell(Same.Bits, Bytes, New, Group);
    Left &= ~Group;
  }
}

void Warp::forget(const Value &Address, int64_t Bytes) {
  int64_t First = Address.first(Now.Active);
  if (!(Address.Unknown & Now.Active) && Address.isUniform(Now.Active))
    eraseCells(objectOf(First), offsetOf(First), Bytes);
  else
    eraseCells(objectOf(First), 0, ToTheEnd);
}

void Warp::copy(const Value &To, const Value &From, QualType Type,
                const Expr *ToSite, const Expr *FromSite) {
  int64_t Bytes = Types.size(Type);
  if (!Now.Active || Layout::isEmptyClass(Type))
    return;
  int64_t Alignment = Types.alignment(Type);
  access(From, Bytes, Alignment, Operation::Load, FromSite, false);
  access(To, Bytes, Alignment, Operation::Store, ToSite, false);
  const Object *Target = objectAt(To), *Origin = objectAt(From);
  if (!Target || !isPrivate(*Target) || Target->Ignored)
    return;
  if (Origin && isPrivate(*Origin) && !Origin->Ignored && To.isConstant() &&
      From.isConstant() && !IsGuessedPath)
    return copyCells(To.Bits, From.Bits, Bytes, Now.Active);
  forget(To, Bytes);
  for (const Member &M : Types.members(Type))
    store(advance(To, M.Offset), M.Type,
          contentsAt(advance(From, M.Offset), M.Type, FromSite), nullptr);
}

Value Warp::toSharedWindow(Value Pointer) {
  ObjectId Id = objectOf(Pointer.first(Now.Active));
  if (!llvm::is_contained(WindowObjects, Id))
    WindowObjects.push_back(Id);
  int64_t Slot = llvm::find(WindowObjects, Id) - WindowObjects.begin() + 1;
  Pointer.fill([&](unsigned Lane) {
    return (Slot << WindowOffsetBits) +
           llvm::SignExtend64<WindowOffsetBits>(Pointer.at(Lane));
  });
  Pointer.Kind = ValueKind::Integer;
  return Pointer;
}

Value Warp::fromSharedWindow(Value Address) {
  int64_t First = Address.first(Now.Active);
  if (objectOf(First))
    return Address;
  uint64_t Slot =
      (First - llvm::SignExtend64<WindowOffsetBits>(First)) >> WindowOffsetBits;
  Address.Kind = ValueKind::Pointer;
  if (!Slot || Slot > WindowObjects.size()) {
    if (WindowObjects.empty())
      return Value::pointer(0);
    Slot = WindowObjects.size();
    Address.Unknown = AllLanes;
    Address.Alike = false;
  }
  Address.fill([&](unsigned Lane) {
    return addressOf(WindowObjects[Slot - 1]) +
           llvm::SignExtend64<WindowOffsetBits>(Address.at(Lane));
  });
  return Address;
}

} // namespace cudamem
