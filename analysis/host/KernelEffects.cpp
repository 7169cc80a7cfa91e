// Every variable and function is a node, and a value that flows from one into
// another is an edge. A write through a node is a write through all that flow
// into it.

#include "analysis/host/KernelEffects.h"

#include "analysis/syntax/Launchers.h"
#include "analysis/syntax/Names.h"
#include "analysis/syntax/Ptx.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cudamem {
namespace {

using Nodes = llvm::SmallVector<const Decl *, 4>;

class FlowGraph {
public:
  explicit FlowGraph(Program &Source) : Source(Source) {}
  KernelEffects solve(const FunctionDecl *Kernel);

private:
  bool holdsPointers(QualType Type);
  void collect(const Expr *E, Nodes &Out);
  Nodes sourcesOf(const Expr *E);
  const Decl *variableOf(const Expr *E) const;
  void flow(const Decl *Into, QualType Type, const Expr *From);
  void writeThrough(const Expr *E);
  void assign(const Expr *Target, const Expr *From);
  void call(const FunctionDecl *Callee, const Expr *Self,
            ArrayRef<const Expr *> Arguments);
  void cast(const CastExpr *E);
  void assemble(const GCCAsmStmt *S);
  void visit(const Stmt *S);

  Program &Source;
  /// Stands for its own `this` and result.
  const FunctionDecl *Current = nullptr;
  llvm::DenseMap<const Decl *, Nodes> Inflow;
  Nodes Written;
  KernelEffects Effects;
};

bool FlowGraph::holdsPointers(QualType Type) {
  Type = Source.AST.getBaseElementType(Type);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class)
    return Type->isPointerType() || Type->isReferenceType();
  if (!Class->hasDefinition())
    return true;
  return llvm::any_of(Class->fields(),
                      [&](auto *F) { return holdsPointers(F->getType()); }) ||
         llvm::any_of(Class->bases(),
                      [&](auto &B) { return holdsPointers(B.getType()); });
}

void FlowGraph::collect(const Expr *E, Nodes &Out) {
  if (!E || (E->isPRValue() && !holdsPointers(E->getType())))
    return;
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *Binding = dyn_cast<BindingDecl>(Name->getDecl());
    const Decl *Named =
        Binding ? Binding->getDecomposedDecl() : Name->getDecl();
    if (isa_and_nonnull<VarDecl>(Named))
      Out.push_back(Named->getCanonicalDecl());
    return;
  }
  if (isa<CXXThisExpr>(E))
    Out.push_back(Current);
  const FunctionDecl *Callee = nullptr;
  if (const auto *Called = dyn_cast<CallExpr>(E))
    Callee = Called->getDirectCallee();
  else if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    Callee = Construct->getConstructor();
  if (Callee && Callee->getDefinition() && Callee->getBody() &&
      !hasStandIn(Callee))
    Out.push_back(Callee->getDefinition());
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    collect(Opaque->getSourceExpr(), Out);
  else if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    collect(Default->getExpr(), Out);
  else if (const auto *Member = dyn_cast<CXXDefaultInitExpr>(E))
    collect(Member->getExpr(), Out);
  else if (const auto *Block = dyn_cast<StmtExpr>(E))
    collect(dyn_cast_or_null<Expr>(Block->getSubStmt()->body_back()), Out);
  else if (const auto *Method = dyn_cast<CXXMemberCallExpr>(E))
    collect(Method->getImplicitObjectArgument(), Out);
  for (const Stmt *Child : E->children())
    collect(dyn_cast_or_null<Expr>(Child), Out);
}

Nodes FlowGraph::sourcesOf(const Expr *E) {
  Nodes Found;
  collect(E, Found);
  return Found;
}

/// The local variable that \p E is a part of, with no pointer in between.
const Decl *FlowGraph::variableOf(const Expr *E) const {
  E = E->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    bool IsInside = !Member->isArrow() &&
                    isa<FieldDecl>(Member->getMemberDecl()) &&
                    !Member->getMemberDecl()->getType()->isReferenceType();
    return IsInside ? variableOf(Member->getBase()) : nullptr;
  }
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
    return Base->getType()->isArrayType() ? variableOf(Base) : nullptr;
  }
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  bool IsLocal = Variable && Variable->hasLocalStorage() &&
                 !Variable->getType()->isReferenceType();
  return IsLocal ? Variable : nullptr;
}

void FlowGraph::flow(const Decl *Into, QualType Type, const Expr *From) {
  if (From && holdsPointers(Type))
    llvm::append_range(Inflow[Into], sourcesOf(From));
}

void FlowGraph::writeThrough(const Expr *E) {
  llvm::append_range(Written, sourcesOf(E));
}

void FlowGraph::assign(const Expr *Target, const Expr *From) {
  if (const Decl *Variable = variableOf(Target))
    return flow(Variable, Target->getType(), From);
  writeThrough(Target);
  if (From && holdsPointers(Target->getType())) {
    Effects.StoresPointers = true;
    writeThrough(From);
  }
}

void FlowGraph::call(const FunctionDecl *Callee, const Expr *Self,
                     ArrayRef<const Expr *> Arguments) {
  if (Callee && isDeviceCode(*Callee))
    if (const FunctionDecl *Linked =
            Source.Link.definitionOf(Callee, Linker::Device, Linker::CudaFiles))
      Callee = Linked;
  const FunctionDecl *Definition = nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (Method && Method->isTrivial()) {
    if (Self && Arguments.size() == 1)
      assign(Self, Arguments.front());
    return;
  }
  if (Callee && Callee->getBody(Definition) && !hasStandIn(Callee) &&
      !(Method && Method->isVirtual())) {
    if (Self)
      llvm::append_range(Inflow[Definition], sourcesOf(Self));
    for (auto [Parameter, Argument] :
         llvm::zip(Definition->parameters(), Arguments))
      flow(Parameter, Parameter->getType(), Argument);
    return;
  }
  Effects.WritesAnywhere |= !Callee || (Method && Method->isVirtual()) ||
                            (!isInLibrary(Callee) && !Callee->getBuiltinID());
  if (Self && (!Method || !Method->isConst() || holdsPointers(Self->getType())))
    writeThrough(Self);
  for (const Expr *Argument : Arguments) {
    QualType Type = Argument->getType();
    QualType Target = Argument->isGLValue() || !Type->isPointerType()
                          ? Type
                          : Type->getPointeeType();
    // A library may hand any of its arguments to a functor that writes.
    if (const CXXRecordDecl *Class = Target->getAsCXXRecordDecl())
      Effects.WritesAnywhere |= Class->isLambda() && Class->capture_size();
    if (!Target.isConstant(Source.AST) || holdsPointers(Target))
      writeThrough(Argument);
  }
}

void FlowGraph::cast(const CastExpr *E) {
  QualType From = E->getSubExpr()->getType(), To = E->getType();
  if (E->getCastKind() == CK_LValueToRValue && holdsPointers(To))
    Effects.LoadsPointers |= !variableOf(E->getSubExpr());
  // The bytes of a pointer can be copied into one of another type.
  QualType Viewed =
      E->getCastKind() == CK_BitCast ? From->getPointeeType() : From;
  if (llvm::is_contained(
          {CK_BitCast, CK_LValueBitCast, CK_LValueToRValueBitCast},
          E->getCastKind()) &&
      !Viewed.isNull() && holdsPointers(Viewed)) {
    Effects.DropsConst = Effects.LoadsPointers = true;
    writeThrough(E->getSubExpr());
  }
  // An address kept in an integer can come back anywhere.
  Effects.WritesAnywhere |= E->getCastKind() == CK_IntegralToPointer &&
                            !To->getPointeeType().isConstQualified();
  Effects.LoadsPointers |= E->getCastKind() == CK_IntegralToPointer;
  if (isa<ExplicitCastExpr>(E) && From->isPointerType() && To->isPointerType())
    Effects.DropsConst |= From->getPointeeType().isConstQualified() &&
                          !To->getPointeeType().isConstQualified();
  Effects.DropsConst |= isa<ExplicitCastExpr>(E) && E->isGLValue() &&
                        From.isConstQualified() && !To.isConstQualified();
}

void FlowGraph::assemble(const GCCAsmStmt *S) {
  std::string Text = S->getAsmString();
  bool Writes =
      llvm::any_of(parsePtx(Text), std::mem_fn(&PtxInstruction::mayWrite));
  for (const Expr *Output : S->outputs()) {
    assign(Output, nullptr);
    Effects.WritesAnywhere |= Output->getType()->isPointerType();
  }
  if (!Writes)
    return;
  Effects.DropsConst = true;
  for (const Expr *Input : S->inputs()) {
    writeThrough(Input);
    // A tensor map says where the bytes go.
    Effects.LoadsPointers |=
        Input->getType()->isPointerType() &&
        (Input->getType()->getPointeeType()->isRecordType() ||
         Input->getType()->isVoidPointerType());
    Effects.WritesAnywhere |= Input->getType()->isIntegerType() &&
                              Source.Types.size(Input->getType()) == 8;
  }
}

void FlowGraph::visit(const Stmt *S) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(S)) {
    if (Binary->isAssignmentOp())
      assign(Binary->getLHS(), Binary->getRHS());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(S)) {
    if (Unary->isIncrementDecrementOp())
      assign(Unary->getSubExpr(), nullptr);
  } else if (const auto *Member = dyn_cast<MemberExpr>(S)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (Field && Field->getParent()->isUnion() &&
        holdsPointers(Field->getType()))
      Effects.DropsConst = Effects.LoadsPointers = true;
  } else if (const auto *Cast = dyn_cast<CastExpr>(S)) {
    cast(Cast);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        flow(Variable, Variable->getType(), Variable->getInit());
  } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
    flow(Current, Current->getReturnType(), Return->getRetValue());
  } else if (const auto *Called = dyn_cast<CallExpr>(S)) {
    ArrayRef<const Expr *> Arguments(Called->getArgs(), Called->getNumArgs());
    const FunctionDecl *Callee = Called->getDirectCallee();
    const Expr *Self = nullptr;
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(S))
      Self = Method->getImplicitObjectArgument();
    else if (isa<CXXOperatorCallExpr>(S) &&
             isa_and_nonnull<CXXMethodDecl>(Callee))
      Self = Arguments.consume_front();
    call(isa<CUDAKernelCallExpr>(S) ? nullptr : Callee, Self, Arguments);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    if (Construct->getNumArgs() == 1 && holdsPointers(Construct->getType()))
      Effects.LoadsPointers |= Construct->getArg(0)->isGLValue() &&
                               !variableOf(Construct->getArg(0));
    call(Construct->getConstructor(), nullptr,
         {Construct->getArgs(), Construct->getNumArgs()});
    // The destructor gets the object, and so all that went into it.
    if (const auto *Destructor =
            Construct->getConstructor()->getParent()->getDestructor())
      call(Destructor, Construct, {});
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    for (auto [Capture, Init] :
         llvm::zip(Lambda->captures(), Lambda->capture_inits()))
      if (Lambda->isInitCapture(&Capture))
        flow(Capture.getCapturedVar(), Capture.getCapturedVar()->getType(),
             Init);
  } else if (const auto *Assembly = dyn_cast<GCCAsmStmt>(S)) {
    assemble(Assembly);
  } else if (const auto *New = dyn_cast<CXXNewExpr>(S)) {
    for (const Expr *Place : New->placement_arguments())
      writeThrough(Place);
  } else if (isa<AtomicExpr, RecoveryExpr>(S)) {
    Effects.WritesAnywhere = true;
  }
}

KernelEffects FlowGraph::solve(const FunctionDecl *Kernel) {
  for (const FunctionDecl *Function : Source.Code.reachableFrom(Kernel)) {
    Current = Function;
    Effects.DependsOnTarget |=
        !isInLibrary(Function) &&
        Source.Link.unitOf(Function).Others.targetChanges(
            Function->getSourceRange());
    // What a lambda captured comes with the closure.
    if (isLambdaCallOperator(Function))
      for (const LambdaCapture &Capture :
           llvm::cast<CXXMethodDecl>(Function)->getParent()->captures())
        if (Capture.capturesVariable() &&
            !llvm::is_contained(
                Source.Code.reachableFrom(Kernel),
                dyn_cast<FunctionDecl>(
                    Capture.getCapturedVar()->getDeclContext())))
          Inflow[Capture.getCapturedVar()].push_back(Function);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        llvm::append_range(Inflow[Function], sourcesOf(Init->getInit()));
    walkFunction(Function,
                 [&](const Stmt *S, ArrayRef<const Stmt *>) { visit(S); });
  }
  Effects.Writes = !Written.empty() || Effects.DependsOnTarget;
  llvm::DenseSet<const Decl *> Seen;
  while (!Written.empty()) {
    const Decl *Next = Written.pop_back_val();
    if (!Seen.insert(Next).second)
      continue;
    llvm::append_range(Written, Inflow[Next]);
    if (const auto *Variable = dyn_cast<VarDecl>(Next);
        Variable && Variable->hasGlobalStorage() && !Variable->isStaticLocal())
      Effects.WrittenGlobals.insert(linkName(Variable));
  }
  for (auto [Index, Parameter] : llvm::enumerate(Kernel->parameters()))
    if (Seen.contains(Parameter) || Effects.DependsOnTarget)
      Effects.WrittenParameters.insert(Index);
  Effects.WritesAnywhere |= !Kernel->getBody();
  if (!Effects.DependsOnTarget && !Effects.WritesAnywhere)
    Effects.Filled = findFullWrites(Source, Kernel);
  return std::move(Effects);
}

} // namespace

KernelEffects findEffects(Program &Source, const FunctionDecl *Kernel) {
  return FlowGraph(Source).solve(Kernel);
}

} // namespace cudamem
