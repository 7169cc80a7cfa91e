// A warp's start and its variables.

#include "analysis/device/Warp.h"

#include "analysis/facts/Budgets.h"
#include "analysis/facts/Shapes.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {

Warp::Warp(Program &Source, DeviceLibrary &Library, const KernelInput &Input,
           StandIns &Guesses)
    : Interpreter(Source.AST, Source.Types, Source.Decls), Source(Source),
      Input(Input), Guesses(Guesses), Log(Input.Launch.Block[0]),
      Buffers(Input.Launch.Buffers), BufferRecords(Buffers.size()),
      Library(Library) {
  Budget = budget::LaunchSteps;
  UnknownGlobal = Objects.add({.Kind = Storage::Device, .Ignored = true});
  FirstBuffer = UnknownGlobal + 1;
  for (const BufferUse &Buffer : Buffers)
    Objects.add({.Kind = Storage::Device,
                 .Bytes = int64_t(Buffer.Bytes.value_or(0)),
                 .Ignored = true});
}

std::optional<unsigned> Warp::bufferOf(ObjectId Id) const {
  if (Id < FirstBuffer || Id - FirstBuffer >= Buffers.size())
    return std::nullopt;
  return Id - FirstBuffer;
}

Value Warp::laneId() const {
  Value Lane = Value::ofLanes(std::identity());
  Lane.IsIndex = Lane.HasUnitTerm = Lane.IsRuntime = true;
  return Lane;
}

Value Warp::threadRank() const {
  Value Rank = laneId();
  Rank.fill([&](unsigned Lane) { return Position.Warp * WarpSize + Lane; });
  return Rank;
}

Value Warp::coordinate(Coordinates Which, unsigned Axis) {
  return *readCell(Builtins[Which].Bits + Axis * UnsignedType.Bytes,
                   UnsignedType);
}

void Warp::setWeight(double New) {
  Work += Weight * (Steps - std::exchange(BookedSteps, Steps));
  Weight = New;
}

void Warp::setCoordinates(Coordinates Which,
                          llvm::function_ref<Value(unsigned)> Of) {
  Builtins[Which] = newLocal(AST.UnsignedIntTy);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Value V = Of(Axis);
    if (V.isUniform(Present)) {
      V.Bits = V.at(0);
      V.PerLane = nullptr;
    }
    V.IsIndex = V.HasUnitTerm = Which == ThreadIndex || Which == BlockIndex;
    V.IsRuntime = true;
    writeCell(Builtins[Which].Bits + Axis * UnsignedType.Bytes,
              UnsignedType.Bytes, std::move(V), Present);
  }
}

Value Warp::slotValue(unsigned Index, const Member &M) {
  ScalarType Type = Types.scalar(M.Type);
  const Argument &Passed = Input.Launch.Arguments[Index];
  auto Slot = llvm::find_if(Passed.Slots, [&](const ArgumentSlot &S) {
    return S.Offset == M.Offset;
  });
  if (Slot == Passed.Slots.end())
    return Value::unknown(Type.Kind, /*Alike=*/true);
  Value V = Value::integer(wrap(Slot->Bits, Type));
  if (Type.Kind == ValueKind::Pointer) {
    V = Value::pointer(
        Slot->Buffer ? addressOf(FirstBuffer + *Slot->Buffer) + Slot->Bits : 0);
    V.Loose = Slot->Assumed;
  } else if (Type.Kind == ValueKind::Real) {
    V = Slot->Assumed ? Value::unknown(Type.Kind, /*Alike=*/true)
        : Type.Bytes == sizeof(float)
            ? Value::real(std::bit_cast<float>(uint32_t(Slot->Bits)))
            : Value::real(std::bit_cast<double>(Slot->Bits));
  } else if (Slot->Assumed) {
    V = Guesses.make(
        {Input.Kernel->getParamDecl(Index), M.Offset}, V.Bits, [&] {
          if (const LambdaCapture *Capture = captureIn(M.Field);
              Capture && Capture->capturesVariable())
            return "'" + Capture->getCapturedVar()->getNameAsString() + "'";
          bool IsNamedField = M.Field && M.Field->getIdentifier();
          return "'" + Passed.Name +
                 (IsNamedField ? "." + M.Field->getName().str() : "") + "'";
        });
    std::pair<unsigned, unsigned> Key(Index, M.Offset);
    if (llvm::is_contained(Input.KnownSizes, Key))
      Guesses.markAsSizes(V.StandIns);
    if (llvm::is_contained(Input.PassedOn, Key))
      Guesses.markAsPassedOn(V.StandIns);
    if (llvm::is_contained(Input.Unreliable, Key))
      Guesses.markAsUnreliable(V.StandIns);
  }
  V.IsRuntime = true;
  return V;
}

Value Warp::argumentFor(unsigned Index) {
  QualType Type = Input.Kernel->getParamDecl(Index)->getType();
  if (!Layout::isAggregate(Type))
    return slotValue(Index, {0, Type, nullptr});
  Value Address = newLocal(Type);
  forget(Address, Types.size(Type));
  for (const Member &M : Types.members(Type))
    store(advance(Address, M.Offset), M.Type, slotValue(Index, M), nullptr);
  return Address;
}

void Warp::run(const WarpPosition &Next, double Warps) {
  const LaunchWitness &Launch = Input.Launch;
  Position = Next;
  WarpsOfFirstBlock += Position.IsFirstBlock;
  setWeight(Warps);
  FirstWeight = FirstWeight ? FirstWeight : Warps;
  Present = firstLanes(volume(Launch.Block) - Position.Warp * WarpSize);
  Now = {.Active = Spent ? 0 : Present};
  LastBarrier = 1;
  Iteration = Barriers = 0;
  IsApproximate = IsGuessedPath = IsOptionalPath = false;
  Log.beginWarp(Position);

  Scope Arguments(*this);
  std::array<Shape, WarpSize> Threads;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Threads[Lane] = threadAt(Launch.Block, Position.Warp, Lane);
  setCoordinates(ThreadIndex, [&](unsigned Axis) {
    return Value::ofLanes([&](unsigned Lane) { return Threads[Lane][Axis]; });
  });
  setCoordinates(BlockIndex,
                 [&](unsigned A) { return Value::integer(Position.Block[A]); });
  setCoordinates(BlockSize,
                 [&](unsigned A) { return Value::integer(Launch.Block[A]); });
  setCoordinates(GridSize, [&](unsigned Axis) {
    if (!(Input.AssumedGridAxes & 1U << Axis))
      return Value::integer(Launch.Grid[Axis]);
    Value Size = Guesses.make({&Launch.Grid, Axis}, Launch.Grid[Axis], [&] {
      return std::string("gridDim.") + "xyz"[Axis];
    });
    Guesses.markAsSizes(Size.StandIns);
    return Size;
  });
  Call Entry;
  for (unsigned Index = 0; Index < Input.Kernel->getNumParams(); ++Index)
    Entry.Arguments.push_back(argumentFor(Index));
  runBody(Input.Kernel, Entry);
  Log.endWarp();
  setWeight(1);
}

/// The values of a small constant, in an object of their own.
Value Warp::tableOf(const VarDecl *Variable) {
  if (auto Known = Tables.find(Variable); Known != Tables.end())
    return Known->second;
  QualType Type = Variable->getType();
  const APValue *Constant = Types.size(Type) <= budget::MaxTableBytes
                                ? Decls.constantOf(Variable)
                                : nullptr;
  if (!Constant)
    return Tables[Variable] = Value::pointer(0);
  ObjectId Id =
      Objects.add({.Kind = Storage::Static, .Bytes = Types.size(Type)});
  Value Address = Tables[Variable] = Value::pointer(addressOf(Id));
  llvm::SaveAndRestore Lanes(Now.Active, Present);
  initialise(Address, Type, *Constant);
  Objects.find(Id)->Initial = std::move(Now.Held.slot(Id));
  return Address;
}

Value Warp::addressOfGlobal(const VarDecl *Variable) {
  // The four builtins are kept as numbers below any lasting object's.
  ObjectId Id = Globals.lookup(Variable);
  if (Id)
    return Id <= Builtins.size() ? Builtins[Id - 1]
                                 : Value::pointer(addressOf(Id));
  for (auto [Index, Name] : llvm::enumerate(std::array<StringRef, 4>{
           "threadIdx", "blockIdx", "blockDim", "gridDim"}))
    if (isBuiltinVariable(Variable, Name))
      Id = Index + 1;
  Storage Kind = storageOf(Variable);
  QualType Type = Variable->getType();
  bool IsDynamic = Kind == Storage::Shared && Variable->hasExternalStorage();
  // The compiler folds constants, so reading one is no access.
  bool IsFolded = Kind == Storage::Static || !Layout::isAggregate(Type);
  if (!Id && IsFolded)
    Id = objectOf(tableOf(Variable).Bits);
  if (!Id && IsDynamic)
    Id = DynamicShared;
  if (!Id) {
    int64_t Bytes = !IsDynamic ? Types.size(Type)
                    : Input.IsDynamicSharedKnown
                        ? Input.Launch.DynamicSharedBytes
                        : 0;
    Id = Objects.add({.Kind = Kind,
                      .Declaration = Variable,
                      .Bytes = Bytes,
                      .Ignored = true});
    if (IsDynamic)
      DynamicShared = Id;
  }
  Globals[Variable] = Id;
  return addressOfGlobal(Variable);
}

void Warp::declared(const VarDecl *Variable, const Value &Address) {
  QualType Type = Variable->getType();
  if (!Type->isArrayType())
    return;
  // Accumulators are most of a kernel's work, and never become addresses.
  objectAt(Address)->Ignored = llvm::all_of(
      Types.members(AST.getBaseElementType(Type)), [&](const Member &M) {
        return M.Type->isRealFloatingType() ||
               (M.Field && Types.size(M.Type) == 2);
      });
}

void Warp::subscripted(const ArraySubscriptExpr *E, const Value &Base,
                       const Value &Index) {
  const Object *O = objectAt(Base);
  if (!O || !O->Declaration)
    return;
  if (O->Kind == Storage::Shared) {
    const auto *Row = AST.getAsConstantArrayType(
        E->getBase()->IgnoreParenImpCasts()->getType());
    uint64_t Highest = 0;
    for (unsigned Lane = 0; Row && Lane < WarpSize; ++Lane)
      if (Now.Active & ~Index.Unknown & laneBit(Lane))
        Highest = std::max<uint64_t>(Highest, Index.at(Lane));
    Source.StaysInRow.try_emplace(E->getRBracketLoc(), true).first->second &=
        Row && Highest < Row->getZExtSize() && !(Now.Active & Index.Unknown) &&
        !Index.StandIns;
    return;
  }
  const auto *Array = dyn_cast<VarDecl>(O->Declaration);
  if (O->Kind != Storage::Stack || !Array || !Array->getType()->isArrayType())
    return;
  LocalArrayUse &Use = LocalArrays[Array];
  Use.Requests += Weight;
  Use.IsIndexedByLane |= !Index.isUniform(Now.Active);
  // The only index into a dimension of one element is 0.
  const auto *Row = AST.getAsConstantArrayType(
      E->getBase()->IgnoreParenImpCasts()->getType());
  if (Index.IsRuntime && !Use.DynamicIndex && !(Row && Row->getZExtSize() == 1))
    Use.DynamicIndex = E;
}

Value Warp::unknown(QualType Type, const Expr *) {
  Value V = Value::unknown(Types.scalar(Type).Kind);
  if (V.Kind == ValueKind::Pointer)
    V.Bits = addressOf(UnknownGlobal);
  return V;
}

void Warp::track(Operator Op, const Value &L, const Value &R, ScalarType,
                 Value &Result) {
  if ((L.Loose || R.Loose) &&
      (Op == Operator::Equal || Op == Operator::NotEqual))
    Result.StandIns |=
        Guesses.make({this, 0}, 1, [] { return "a pointer's presence"; })
            .StandIns;
  Guesses.observe(Op, L, R, Result);
}

void Warp::barrier(const Stmt *Site) {
  ++Barriers;
  BarrierSites.insert(Site);
  LastBarrier = llvm::hash_combine(Site, Iteration) | 1;
  for (const Frame *F = Top; F; F = F->Caller)
    LastBarrier = llvm::hash_combine(LastBarrier, F->CallSite) | 1;
}

std::optional<Value> Warp::intercept(Call &C) {
  if (const DeviceModel *Model = Library.find(C.Callee))
    return (*Model)(*this, C);
  return std::nullopt;
}

} // namespace cudamem
