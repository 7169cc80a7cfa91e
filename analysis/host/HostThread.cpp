#include "analysis/host/HostThread.h"

#include "analysis/host/HostLoop.h"
#include "analysis/host/ObjectLife.h"
#include "analysis/syntax/Launchers.h"
#include "clang/AST/StmtOpenMP.h"

using namespace clang;

namespace cudamem {

HostThread::HostThread(Runtime &Cuda, HostLibrary &Library,
                       HostCoverage &Coverage)
    : Interpreter(Cuda.H.Source.AST, Cuda.H.Source.Types, Cuda.H.Source.Decls,
                  Cuda.H.Now, Cuda.H.Values, Cuda.H.Store),
      Cuda(Cuda), H(Cuda.H), Library(Library), Coverage(Coverage) {
  H.Here.attach(*this);
  H.Events.add(Coverage);
}

Value HostThread::parameterValue(const ParmVarDecl *Parameter) {
  QualType Type = Parameter->getType();
  if (Layout::isAggregate(Type) ||
      Types.scalar(Type).Kind == ValueKind::Pointer) {
    Value Pointer = H.Values.foreignPointer(Parameter);
    Pointer.Doubts.set(Doubt::Target, Type->isPointerType());
    return Pointer;
  }
  Value V = H.Values.unknown(Type, nullptr);
  H.Names[V.Symbol].Name = Parameter;
  H.Names.set(Role::PassedOn, V.Symbol);
  // A program is mostly run without arguments.
  if (H.Seen.StartsAtMain)
    V.Bits = 1;
  else if (H.Inputs.canBeSize(Type))
    V = H.Inputs.admit(
        std::move(V),
        {{Parameter, 0}, InputSource::Parameter, Types.scalar(Type)});
  return V;
}

Value HostThread::addressOfText(const StringLiteral *Written) {
  // Only a known command line makes it worth telling literals apart.
  return Cuda.Arguments.words() && Written->isOrdinary()
             ? H.Strings.literal(Written)
             : Interpreter::addressOfText(Written);
}

void HostThread::runStartUp() {
  const Sites &Found = H.Source.Link.sitesOf(runningAST());
  for (const VarDecl *Variable : Found.StartUpVariables) {
    Scope Temporaries(*this);
    if (!Variable->getType()->isReferenceType())
      initialise(addressOfGlobal(Variable), Variable->getInit());
  }
  for (const FunctionDecl *Function : Found.HostFunctions)
    if (Call Early{.Callee = Function}; Function->hasAttr<ConstructorAttr>())
      invoke(Early);
}

void HostThread::enter(const FunctionDecl *Function,
                       const std::optional<Value> &This) {
  Call C{.Callee = Function,
         .This = This,
         .Destination = H.Values.foreignPointer(nullptr)};
  for (const ParmVarDecl *Parameter : Function->parameters())
    C.Arguments.push_back(parameterValue(Parameter));
  if (Function->isMain())
    Cuda.Arguments.start(C);
  H.Seen.HasGaps |= H.Source.Code.of(Function).DiffersOnHost;
  runOwnCode(Function, C);
}

Value HostThread::runOwnCode(const FunctionDecl *Definition, Call &C) {
  if (isDamaged(*Definition) && !H.hasFailed())
    H.Seen.RanDamagedCode = H.Seen.HasGaps = true;
  uint64_t Start = H.Now.steps();
  Value Result = runBody(Definition, C);
  H.Events.emit(&HostObserver::returned, C, Result, Start);
  return Result;
}

void HostThread::run(const FunctionDecl *Entry) {
  Now.start(laneBit(0));
  H.Seen.StartsAtMain = Entry->isMain();
  H.Seen.GlobalsAreStale = !Entry->isMain();
  // A header's function is run again for each file that includes it.
  LinksAll = Entry->isMain() ||
             (Entry->getASTContext().getSourceManager().isInMainFile(
                  Entry->getLocation()) &&
              !H.Source.Code.onlyLaunches(Entry));

  if (!H.Given && H.Source.Link.isOwn(Entry))
    StepsBeforeOnlyHelpers = budget::StepsBeforeOnlyHelpers;

  runOutside(Entry, [&] { Entry->isMain() ? runStartUp() : Cuda.loseSight(); });
  if (!Entry->isMain())
    Cuda.Gpus.inherit();
  Coverage.Reached.insert(Entry);
  std::optional<Value> This;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Entry)) {
    This = Value::pointer(H.Values.foreignPointer(nullptr).Bits);
    std::vector<const FunctionDecl *> Before = callsBefore(H.Source, Method);
    LinksAll |= !Before.empty();
    H.Seen.AssumesObject = !Before.empty();
    for (auto [Index, Function] : llvm::enumerate(Before)) {
      enter(Function, This);
      runOutside(Entry, [&] { handOver(Cuda, *This, Before, Index + 1); });
    }
  }
  enter(Entry, This);
  if (!Entry->isMain())
    H.Store.readEverything();
  H.Seen.HasGaps |= Now.isSpent();
  H.Events.emit(&HostObserver::finish);
}

void HostThread::subscripted(const ArraySubscriptExpr *E, const Value &Base,
                             const Value &Index) {
  const Expr *Array = E->getBase()->IgnoreParenImpCasts();
  if (!Index.Symbol || !Base.isConstant() ||
      !Array->getType()->isConstantArrayType())
    return;
  // An array of one may stand for any number, at the end of a struct.
  int64_t Whole = Types.size(Array->getType()), Each = Types.size(E->getType());
  if (Each && Whole > Each)
    H.Store.confine(H.Values.advance(Base, Index, Each),
                    {offsetOf(Base.Bits), Whole});
}

void HostThread::declareStatic(const VarDecl *Variable) {
  const Expr *Init = Variable->getInit();
  if (!Init || Variable->hasConstantInitialization())
    return;
  Value Flag = Cuda.Variables.addressOfGuard(Variable);
  Value Address = addressOfGlobal(Variable);
  choose(
      H.Store.load(Flag, AST.BoolTy, nullptr), nullptr, nullptr,
      [] { return Value(); },
      [&] {
        if (Variable->getType()->isReferenceType())
          H.Store.store(Address, Variable->getType(), evaluate(Init), nullptr);
        else
          initialise(Address, Init);
        // An earlier call may have done this, and changed it since.
        if (!H.Seen.StartsAtMain)
          H.Store.markPerhapsWritten(objectOf(Address.Bits));
        return Value();
      });
  H.Store.store(Flag, AST.BoolTy, Value::integer(1), nullptr);
}

bool HostThread::wouldLoseBuffers(const Call &C) {
  ObjectSet Reached;
  Reached.insert_range(H.Pointers.exposed());
  H.Pointers.addTargets(C.This.value_or(Value()), Reached);
  for (const Value &Argument : C.Arguments)
    if (Argument.Kind == ValueKind::Pointer)
      H.Pointers.addTargets(Argument, Reached);
  H.Pointers.closeOver(Reached);
  return llvm::any_of(Reached, [&](ObjectId Id) {
    return Cuda.Buffers.find(Id) && isOnDevice(H.Now.object(Id)->Kind);
  });
}

bool HostThread::isTooCostly(const FunctionDecl *Definition, const Call &C) {
  bool IsLate = H.Now.steps() > StepsBeforeOnlyHelpers;
  if (!IsLate && !Coverage.Expensive.contains(Definition))
    return false;
  if (!H.Source.Code.reachesRuntime(Definition))
    return IsLate ? H.Source.Code.of(Definition).HasLoop : !wouldLoseBuffers(C);
  if (!IsLate)
    return false;
  // If no run reaches it, it becomes an entry point of its own.
  H.Seen.WasCutShort = true;
  Cuda.loseSight();
  H.Seen.HasGaps |= !Cuda.Copies.empty();
  return true;
}

static bool passesBuffers(const FunctionDecl *Function) {
  auto IsBuffer = [](QualType Type) {
    const clang::Type *Target = Type.getNonReferenceType().getTypePtr();
    if (!Target->isPointerType())
      return false;
    while (Target->isPointerType())
      Target = Target->getPointeeType().getTypePtr();
    return !Target->isRecordType() && !Target->isCharType();
  };
  return IsBuffer(Function->getReturnType()) ||
         llvm::any_of(Function->parameters(), [&](const ParmVarDecl *P) {
           return IsBuffer(P->getType());
         });
}

const FunctionDecl *HostThread::link(const FunctionDecl *Declared) {
  if (!LinksAll && H.Here.loops().empty() && !passesBuffers(Declared))
    return nullptr;
  // In a library, code with no CUDA in it matters only to a repeated copy.
  bool IsWanted =
      H.Seen.StartsAtMain || (!Cuda.Copies.empty() && !H.Here.loops().empty());
  return H.Source.Link.definitionOf(
      Declared, Linker::Host, IsWanted ? Linker::AllFiles : Linker::CudaFiles);
}

std::optional<Value> HostThread::intercept(Call &C) {
  if (const HostModel *Model = Library.find(C.Callee))
    if (std::optional<Value> Result = (*Model)(Context, C)) {
      called(C, CallKind::Modelled);
      return Result;
    }
  const FunctionDecl *Definition = Decls.of(C.Callee).Definition;
  if (!Definition)
    return std::nullopt;
  if (hasStandIn(Definition)) {
    Call Launch = C;
    if (canRun(Launch, Definition))
      runBody(Definition, Launch);
    return callUnseen(C);
  }
  bool Differs = H.Source.Code.of(Definition).DiffersOnHost;
  bool IsForBothSides = Differs && isMarked<CUDADeviceAttr>(Definition);
  H.Seen.HasGaps |= Differs && !IsForBothSides;
  // We hold the device's version of the one, and the other runs nowhere when it
  // is called through a pointer with no launch.
  if (IsForBothSides || Definition->hasAttr<CUDAGlobalAttr>() ||
      isTooCostly(Definition, C)) {
    Unseen.callOwnCode(C);
    return unknownResult(C);
  }
  if (!canRun(C, Definition))
    return std::nullopt;
  Coverage.Reached.insert(Definition);
  uint64_t StepsBefore = H.Now.steps(), EventsBefore = H.Here.events();
  Value Result = runOwnCode(Definition, C);
  if (H.Now.steps() - StepsBefore > budget::ExpensiveCallSteps &&
      H.Here.events() == EventsBefore)
    Coverage.Expensive.insert(Definition);
  return Result;
}

void HostThread::runLoop(const Loop &L) { runHostLoop(L, *this, Cuda); }

void HostThread::runOther(const Stmt *S) {
  const auto *Directive = dyn_cast<OMPExecutableDirective>(S);
  if (!Directive)
    return loseTrack();
  if (!Directive->hasAssociatedStmt())
    return;
  auto Body = [&] { executeScoped(Directive->getRawStmt()); };
  if (!isOpenMPParallelDirective(Directive->getDirectiveKind()))
    return Body();
  Context.runAsThread({}, [&] {
    // The first thread of a team keeps its device, and the others have theirs.
    Cuda.Gpus.forgetCurrent();
    Body();
  });
  H.Others.join();
  Cuda.Gpus.forgetCurrent();
}

void HostThread::runAssembly(const GCCAsmStmt *S) {
  for (const Expr *Input : S->inputs())
    H.Pointers.escape(evaluate(Input));
  for (const Expr *Output : S->outputs())
    H.Store.forget(evaluate(Output), Types.size(Output->getType()));
  H.Store.readEscaped();
  H.Store.writeEscaped(Side::Host);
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
  for (const Expr *Argument : E->arguments()) {
    if (Argument->isPRValue()) {
      Request.Arguments.push_back(
          {temporary(Argument, false), Argument->getType()});
      continue;
    }
    // A reference parameter is given the address, and no copy is made.
    QualType Pointer = H.Source.AST.getPointerType(Argument->getType());
    Value Holder = newLocal(Pointer);
    H.Store.store(Holder, Pointer, evaluate(Argument), nullptr);
    Request.Arguments.push_back({Holder, Pointer});
  }
  launchKernel(Cuda, Request);
}

Value HostThread::allocate(const CXXNewExpr *E, const Value &Bytes) {
  return Cuda.Buffers.allocate(Cuda.Buffers.storageOfNew(), Bytes, E, "new");
}

void HostThread::release(const CXXDeleteExpr *E, const Value &Address) {
  Cuda.Buffers.release(Address, Storage::Heap, E, "delete");
}

} // namespace cudamem
