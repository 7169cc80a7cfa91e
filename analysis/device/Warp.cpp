#include "analysis/device/Warp.h"

#include "analysis/device/LoopSampler.h"
#include "analysis/device/UnseenCalls.h"
#include "analysis/facts/Budgets.h"
#include "analysis/facts/Shapes.h"

using namespace clang;

namespace cudamem {

namespace {

/// The variable that a closure keeps at \p Offset, or null.
const ValueDecl *capturedAt(QualType Closure, int64_t Offset, Layout &Types) {
  const CXXRecordDecl *Class = Closure->getAsCXXRecordDecl();
  const ValueDecl *Found = nullptr;
  if (Class && Class->isLambda())
    for (auto [Capture, Field] : llvm::zip(Class->captures(), Class->fields()))
      if (Types.offset(Field) <= Offset)
        Found = Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr;
  return Found;
}

InputName nameOf(const ParmVarDecl *Parameter, const Member &M, Layout &Types) {
  if (const LambdaCapture *Capture = captureIn(M.Field);
      Capture && Capture->capturesVariable())
    return {InputName::Spelled, Capture->getCapturedVar()->getNameAsString()};
  const ValueDecl *Captured = capturedAt(Parameter->getType(), M.Offset, Types);
  StringRef Field = identifierOf(M.Field);
  return {InputName::Spelled,
          (Captured ? Captured : Parameter)->getNameAsString() +
              (Field.empty() ? "" : "." + Field.str())};
}

} // namespace

WarpParts::WarpParts(Program &Source, const KernelInput &Input,
                     StandIns &Guesses)
    : Source(Source), Input(Input), Guesses(Guesses), Now(budget::LaunchSteps) {
}

Warp::Warp(WarpParts &Parts, DeviceLibrary &Library)
    : Interpreter(Parts.Source.AST, Parts.Source.Types, Parts.Source.Decls,
                  Parts.Now, Parts.Values, Parts.Store),
      Parts(Parts), Input(Parts.Input), Library(Library),
      Context(Parts.Source, Input, Now, *this, Parts.Values, Parts.Store,
              Parts.Objects, Parts.Order, Parts.Pace) {
  Parts.Objects.attach(*this);
  Parts.Store.attach(*this);
}

Value Warp::slotValue(unsigned Index, const Member &M) {
  ScalarType Type = Types.scalar(M.Type);
  const Argument &Passed = Input.Launch.Arguments[Index];
  auto Slot = llvm::find_if(Passed.Slots, [&](const ArgumentSlot &S) {
    return S.Offset == M.Offset;
  });
  if (Slot == Passed.Slots.end())
    return Value::unknown(Type.Kind, /*LanesAgree=*/true);
  Value V = Value::integer(wrap(Slot->Bits, Type));
  if (Type.Kind == ValueKind::Pointer) {
    V = Value::pointer(
        Slot->Buffer ? Parts.Objects.addressOfBuffer(*Slot->Buffer) + Slot->Bits
                     : 0);
    V.Doubts.set(Doubt::Target, Slot->Assumed);
  } else if (Type.Kind == ValueKind::Real) {
    V = Slot->Assumed ? Value::unknown(Type.Kind, /*LanesAgree=*/true)
        : Type.Bytes == sizeof(float)
            ? Value::real(std::bit_cast<float>(uint32_t(Slot->Bits)))
            : Value::real(std::bit_cast<double>(Slot->Bits));
  } else if (Slot->Assumed) {
    V = Parts.Guesses.make(
        {Input.Kernel->getParamDecl(Index), M.Offset}, V.Bits,
        [&] { return nameOf(Input.Kernel->getParamDecl(Index), M, Types); });
    for (auto [Parameter, Offset, Played] : Input.Roles)
      if (Parameter == Index && Offset == M.Offset)
        Parts.Guesses.mark(Played, V.StandIns);
  }
  V.IsRuntime = true;
  V.IsFromArgument = Type.Kind == ValueKind::Integer;
  return V;
}

Value Warp::argumentFor(unsigned Index) {
  QualType Type = Input.Kernel->getParamDecl(Index)->getType();
  if (!Layout::isAggregate(Type))
    return slotValue(Index, {0, Type, nullptr});
  Value Address = newLocal(Type, Input.Kernel->getParamDecl(Index));
  Context.forget(Address, Types.size(Type));
  for (const Member &M : Types.members(Type))
    Context.store(Context.advance(Address, M.Offset), M.Type,
                  slotValue(Index, M), nullptr);
  return Address;
}

void Warp::setCoordinates(const WarpPosition &Position) {
  const LaunchWitness &Launch = Input.Launch;
  std::array<Shape, WarpSize> Threads;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Threads[Lane] = threadAt(Launch.Block, Position.Warp, Lane);
  Parts.Objects.setCoordinates(ThreadIndex, [&](unsigned Axis) {
    return Value::ofLanes([&](unsigned Lane) { return Threads[Lane][Axis]; });
  });
  Parts.Objects.setCoordinates(BlockIndex, [&](unsigned A) {
    return Value::integer(Position.Block[A]);
  });
  Parts.Objects.setCoordinates(
      BlockSize, [&](unsigned A) { return Value::integer(Launch.Block[A]); });
  Parts.Objects.setCoordinates(GridSize, [&](unsigned Axis) {
    if (!(Input.AssumedGridAxes & 1U << Axis))
      return Value::integer(Launch.Grid[Axis]);
    Value Size =
        Parts.Guesses.make({&Launch.Grid, Axis}, Launch.Grid[Axis], [&] {
          return InputName{InputName::GridSize, {"xyz"[Axis]}};
        });
    Parts.Guesses.mark(Role::Size, Size.StandIns);
    return Size;
  });
}

void Warp::run(const WarpPosition &Position, double Warps) {
  Parts.Pace.setWeight(Warps);
  Parts.Pace.Iteration = 0;
  Now.start(firstLanes(volume(Input.Launch.Block) - Position.Warp * WarpSize));
  Parts.Store.startWarp(Position);
  Parts.Events.emit(&WarpObserver::warpStarted, Position, Warps);

  Scope Arguments(*this);
  setCoordinates(Position);
  Call Entry;
  for (unsigned Index = 0; Index < Input.Kernel->getNumParams(); ++Index)
    Entry.Arguments.push_back(argumentFor(Index));
  runBody(Input.Kernel, Entry);
  Parts.Events.emit(&WarpObserver::warpEnded);
  Parts.Pace.setWeight(1);
}

void Warp::declared(const VarDecl *Variable, const Value &Address) {
  QualType Type = Variable->getType();
  if (!Type->isArrayType())
    return;
  // Accumulators are most of a kernel's work, and never become addresses.
  Now.objectAt(Address)->Ignored = llvm::all_of(
      Types.members(AST.getBaseElementType(Type)), [&](const Member &M) {
        return M.Type->isRealFloatingType() ||
               (M.Field && Types.size(M.Type) == 2);
      });
}

void Warp::subscripted(const ArraySubscriptExpr *E, const Value &Base,
                       const Value &Index) {
  if (const Object *O = Now.objectAt(Base); O && O->Declaration)
    Parts.Events.emit(
        &WarpObserver::subscripted,
        SubscriptEvent{E, *O, Index, Now.active(), Parts.Pace.weight()});
}

bool Warp::canBeLeft(const Stmt *S) {
  auto [Entry, IsNew] = HoldsJump.try_emplace(S);
  bool Found = Entry->second;
  if (IsNew)
    walk(S, [&](const Stmt *Inner, ArrayRef<const Stmt *>) {
      Found |=
          isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, GCCAsmStmt>(Inner);
      if (const auto *Called = dyn_cast<CallExpr>(Inner);
          Called && Called->getDirectCallee())
        Found |= Called->getDirectCallee()->isNoReturn() ||
                 identifierOf(Called->getDirectCallee()) == "__trap";
    });
  return Entry->second = Found;
}

Value Warp::choose(const Value &Condition, const Stmt *Then, const Stmt *Else,
                   llvm::function_ref<Value()> RunThen,
                   llvm::function_ref<Value()> RunElse) {
  DoubtSet Before = Now.doubt().Reasons;
  if (!Condition.IsIndex && Condition.isUniform(Now.active()) &&
      ((Condition.Unknown & Now.active()) || Parts.Values.isLoaded(Condition)))
    Now.raise(Doubt::Flag);
  Value Result = Interpreter::choose(Condition, Then, Else, RunThen, RunElse);
  // All lanes get here whatever the guess, and what it set is marked as such.
  if (Now.doubt().Reasons != Before && !canBeLeft(Then) && !canBeLeft(Else))
    for (Doubt Ended : {Doubt::Guess, Doubt::Flag})
      Now.setDoubt(Ended, Before.has(Ended));
  return Result;
}

void Warp::runLoop(const Loop &L) {
  sampleLoop(L, *this, Now, Parts.Values, Parts.Store, Parts.Pace, Parts.Order);
}

std::optional<Value> Warp::intercept(Call &C) {
  const DeviceModel *Model = Library.find(C.Callee);
  if (!Model)
    return std::nullopt;
  called(C, CallKind::Modelled);
  return (*Model)(Context, C);
}

Value Warp::callUnseen(Call &C) {
  called(C, CallKind::Unseen);
  return assumeUnseenCall(Context, C);
}

} // namespace cudamem
