// Entry points, globals, calls and threads.

#include "analysis/host/HostThread.h"

#include "analysis/facts/Budgets.h"
#include "analysis/host/Runtime.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {

HostThread::HostThread(Program &Source, HostLibrary &Library,
                       HostCoverage &Coverage, Runtime &Cuda)
    : Interpreter(Source.AST, Source.Types, Source.Decls), Source(Source),
      Cuda(Cuda), Library(Library), Coverage(Coverage) {
  Budget = budget::HostSteps;
  Now.Active = Present;
  External = Objects.add({.Kind = Storage::External, .Ignored = true});
}

Value HostThread::parameterValue(const ParmVarDecl *Parameter) {
  QualType Type = Parameter->getType();
  if (Layout::isAggregate(Type) ||
      Types.scalar(Type).Kind == ValueKind::Pointer) {
    Value Pointer = foreignPointer(Parameter);
    Pointer.Loose = Type->isPointerType();
    return Pointer;
  }
  Value V = unknown(Type, nullptr);
  Names[V.Symbol].Name = Parameter;
  Names[V.Symbol].IsParameter = true;
  // A program is mostly run without arguments.
  if (StartsAtMain)
    V.Bits = 1;
  return V;
}

void HostThread::run(const FunctionDecl *Entry) {
  SeesEverything = StartsAtMain = Entry->isMain();
  GlobalsAreStale = !StartsAtMain;
  HasGaps = Source.Code.of(Entry).DiffersOnHost;
  Frame Outside{Entry};
  Top = &Outside;
  Cuda.start(*this);
  if (StartsAtMain) {
    for (const VarDecl *Variable : Source.Found.StartUpVariables) {
      Scope Temporaries(*this);
      if (!Variable->getType()->isReferenceType())
        initialise(addressOfGlobal(Variable), Variable->getInit());
    }
    for (const FunctionDecl *Function : Source.Found.HostFunctions)
      if (Call Early{.Callee = Function}; Function->hasAttr<ConstructorAttr>())
        invoke(Early);
  }
  Call C{.Callee = Entry, .Destination = foreignPointer(nullptr)};
  if (isa<CXXMethodDecl>(Entry))
    C.This = Value::pointer(foreignPointer(nullptr).Bits);
  for (const ParmVarDecl *Parameter : Entry->parameters())
    C.Arguments.push_back(parameterValue(Parameter));
  Coverage.Reached.insert(Entry);
  Top = nullptr;
  runBody(Entry, C);
  Top = &Outside;
  if (!StartsAtMain)
    Objects.forEach([&](ObjectId Id, Object &) { markRead(Id); });
  HasGaps |= Spent;
  Cuda.finish();
  Top = nullptr;
}

Value HostThread::addressOfGlobal(const VarDecl *Variable) {
  Variable = Variable->getCanonicalDecl();
  if (ObjectId Id = Globals.lookup(instanceOf(Variable)))
    return Value::pointer(addressOf(Id));
  QualType Type = Variable->getType();
  bool IsConstant = Type.isConstant(AST) && !Type.isVolatileQualified() &&
                    storageOf(Variable) != Storage::Constant;
  const VarDecl *Defined = Variable->getDefinition();
  ObjectId Id = Globals[instanceOf(Variable)] =
      Objects.add({.Kind = IsConstant ? Storage::Static : storageOf(Variable),
                   .Declaration = Variable,
                   .Bytes = Types.size(Defined ? Defined->getType() : Type)});
  Value Address = Value::pointer(addressOf(Id));

  llvm::SaveAndRestore Lanes(Now.Active, Present);
  const Expr *Init = Variable->getAnyInitializer(Defined);
  const APValue *Constant =
      Init && !Init->isValueDependent() && Defined->hasConstantInitialization()
          ? Defined->evaluateValue()
          : nullptr;
  if (Constant)
    initialise(Address, Type, *Constant);
  else if (!Init && Variable->getDefinition() && !GlobalsAreStale)
    write(Id).RestIsZero = true;
  else
    write(Id).Generation = newGeneration();
  if (GlobalsAreStale && !IsConstant)
    blur(Id);
  Object &O = *Objects.find(Id);
  O.Initial = std::move(Now.Held.slot(Id));
  O.Escaped = !IsConstant;
  Cuda.Work.HasHostMemory |= O.Kind == Storage::Managed;
  if (O.Kind != Storage::Static)
    DeviceVariables.push_back(Id);
  return Address;
}

void HostThread::declareStatic(const VarDecl *Variable) {
  const Expr *Init = Variable->getInit();
  if (!Init || Variable->hasConstantInitialization())
    return;
  ObjectId &Guard = StaticGuards[instanceOf(Variable)];
  if (!Guard)
    Guard = newZeroedRecord();
  Value Flag = Value::pointer(addressOf(Guard));
  Value Address = addressOfGlobal(Variable);
  choose(
      load(Flag, AST.BoolTy, nullptr), nullptr, nullptr, [] { return Value(); },
      [&] {
        if (Variable->getType()->isReferenceType())
          store(Address, Variable->getType(), evaluate(Init), nullptr);
        else
          initialise(Address, Init);
        // An earlier call may have done this, and changed it since.
        if (!StartsAtMain)
          blur(objectOf(Address.Bits));
        return Value();
      });
  store(Flag, AST.BoolTy, Value::integer(1), nullptr);
}

bool HostThread::isTooCostly(const FunctionDecl *Definition) {
  bool IsLate = Steps > budget::StepsBeforeOnlyHelpers;
  if (!IsLate && !Coverage.Expensive.contains(Definition))
    return false;
  if (!Source.Code.reachesRuntime(Definition))
    return !IsLate || Source.Code.of(Definition).HasLoop;
  if (!IsLate)
    return false;
  // If no run reaches it, it becomes an entry point of its own.
  WasCutShort = true;
  loseSight();
  HasGaps |= Cuda.hasCopies();
  return true;
}

std::optional<Value> HostThread::intercept(Call &C) {
  if (const HostModel *Model = Library.find(C.Callee))
    if (std::optional<Value> Result = (*Model)(*this, C))
      return Result;
  const FunctionDecl *Definition = Decls.of(C.Callee).Definition;
  if (!Definition)
    return std::nullopt;
  bool Differs = Source.Code.of(Definition).DiffersOnHost;
  bool IsForBothSides = Differs && isMarked<CUDADeviceAttr>(Definition);
  HasGaps |= Differs && !IsForBothSides;
  // We hold the device's version of the one, and the other runs nowhere when it
  // is called through a pointer with no launch.
  if (IsForBothSides || Definition->hasAttr<CUDAGlobalAttr>() ||
      isTooCostly(Definition)) {
    callOwnCode(C);
    return unknownResult(C);
  }
  if (!canRun(Definition))
    return std::nullopt;
  Coverage.Reached.insert(Definition);
  uint64_t StepsBefore = Steps, EventsBefore = Cuda.events();
  Value Result = runBody(Definition, C);
  if (Steps - StepsBefore > budget::ExpensiveCallSteps &&
      Cuda.events() == EventsBefore)
    Coverage.Expensive.insert(Definition);
  return Result;
}

void HostThread::loseSight() {
  SeesEverything &= Now.Failed;
  Cuda.forgetDevice();
}

void HostThread::runAsThread(ArrayRef<Value> Given,
                             llvm::function_ref<void()> Body) {
  for (const Value &Shared : Given)
    dropped(Shared);
  Path Before = Now;
  Others.run(Objects, [&] { Cuda.onNewThread(Body); });
  // One that serves for ever does not hold up the thread that started it.
  if (!Now.Active && !Spent) {
    Now = std::move(Before);
    SeesEverything = false;
  }
}

void HostThread::noteUse(ObjectId Id, bool IsWrite) {
  Object *O = Objects.find(Id);
  if (!O)
    return;
  O->UsedAt = Steps;
  Others.noteUse(*O, IsWrite);
  if (IsWrite && Now.Failed)
    write(Id).ChangedByFailure = true;
}

void HostThread::meetOtherThreads() {
  if (SeesEverything && !Others.areConcurrent() && !HasLentCode)
    return;
  // What others do before this point comes later in our run.
  SeesEverything &= !Others.running();
  readEscaped();
  writeEscaped(Side::Either);
}

bool HostThread::isContended(ObjectId Id) {
  noteUse(Id, false);
  const Object *O = Objects.find(Id);
  return !O || O->Volatile || O->Kind == Storage::Managed ||
         (Others.areConcurrent() && escapedObjects().contains(Id));
}

void HostThread::runOther(const Stmt *S) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  if (!Directive)
    return loseTrack();
  if (!Directive->hasAssociatedStmt())
    return;
  auto Body = [&] { executeScoped(Directive->getRawStmt()); };
  if (!isOpenMPParallelDirective(Directive->getDirectiveKind()))
    return Body();
  runAsThread({}, [&] {
    // The first thread of a team keeps its device, and the others have theirs.
    Cuda.forgetDevice();
    Body();
  });
  Others.join();
  Cuda.forgetDevice();
}

void HostThread::runAssembly(const GCCAsmStmt *S) {
  for (const Expr *Input : S->inputs())
    dropped(evaluate(Input));
  for (const Expr *Output : S->outputs())
    forget(evaluate(Output), Types.size(Output->getType()));
  readEscaped();
  writeEscaped(Side::Host);
}

void HostThread::launch(const CUDAKernelCallExpr *E) {
  ArrayRef<const Expr *> Config(E->getConfig()->getArgs(),
                                E->getConfig()->getNumArgs());
  Config = Config.take_back(4);
  LaunchRequest Request{E,
                        evaluate(E->getCallee()),
                        evaluate(Config[0]),
                        evaluate(Config[1]),
                        evaluate(Config[2]),
                        evaluate(Config[3])};
  for (const Expr *Argument : E->arguments())
    Request.Arguments.push_back(
        {temporary(Argument, false), Argument->getType()});
  Cuda.launch(Request);
}

Value HostThread::allocate(const CXXNewExpr *E, const Value &Bytes) {
  return Cuda.allocate(Cuda.storageOfNew(), Bytes, E, "new");
}

void HostThread::release(const CXXDeleteExpr *E, const Value &Address) {
  Cuda.release(Address, Storage::Heap, E, "delete");
}

} // namespace cudamem
