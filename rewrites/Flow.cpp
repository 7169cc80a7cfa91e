#include "rewrites/Flow.h"

#include "analysis/host/Signatures.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace clang;

namespace cudamem {

namespace {

bool isArithmetic(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (!Callee || !isInLibrary(Callee))
    return false;
  StringRef Name = identifierOf(Callee);
  bool IsOfWarp =
      Name.ends_with("_sync") ||
      hasWord(Name, {"shfl", "ballot", "any", "all", "syncthreads"});
  return Name == "__ldg" || Name.starts_with("make_") ||
         (Callee->getNumParams() && takesOnlyNumbers(Callee) && !IsOfWarp &&
          !Callee->getReturnType()->isVoidType());
}

bool isAtomic(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  return Callee && isInLibrary(Callee) &&
         identifierOf(Callee).starts_with("atomic");
}

/// Whether \p S, or the code that it calls, may care about warps or barriers.
bool mayJoinThreads(const Stmt *S, unsigned Depth) {
  constexpr unsigned Deepest = 4;
  if (isa<AsmStmt, LambdaExpr>(S))
    return true;
  const FunctionDecl *Callee = nullptr;
  if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    Callee = Made->getConstructor();
  else if (const auto *Call = dyn_cast<CallExpr>(S);
           !Call || isArithmetic(Call) || isAtomic(Call))
    return false;
  else
    Callee = Call->getDirectCallee();
  if (Callee && Callee->isTrivial())
    return false;
  if (!Callee || isInLibrary(Callee) || !Callee->getBody() || Depth == Deepest)
    return true;
  bool May = false;
  walk(Callee->getBody(), [&](const Stmt *Inner, ArrayRef<const Stmt *>) {
    const auto *Name = dyn_cast<DeclRefExpr>(Inner);
    May = May || (Name && isBuiltinVariable(Name->getDecl(), "threadIdx")) ||
          mayJoinThreads(Inner, Depth + 1);
  });
  return May;
}

bool onlyReads(const Located &Use) {
  for (const Stmt *Parent : llvm::reverse(Use.Above)) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Parent);
    const auto *Field = dyn_cast<MemberExpr>(Parent);
    if (Cast && Cast->getCastKind() != CK_NoOp)
      return Cast->getCastKind() == CK_LValueToRValue;
    if (Cast && Cast->getType().isConstQualified())
      return true;
    if (!isa<ParenExpr>(Parent) &&
        !(Field && isa<FieldDecl>(Field->getMemberDecl())))
      break;
  }
  return cast<Expr>(Use.Node)->getType().isConstQualified();
}

const Expr *conditionOf(const Stmt *S) {
  return llvm::TypeSwitch<const Stmt *, const Expr *>(S)
      .Case<IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt, CXXForRangeStmt,
            AbstractConditionalOperator>(
          [](const auto *Each) { return Each->getCond(); })
      .Case([](const BinaryOperator *Binary) {
        return Binary->isLogicalOp() ? Binary->getLHS() : nullptr;
      })
      .Default(nullptr);
}

bool isLoop(const Stmt *S) {
  return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S);
}
} // namespace

Flow::Flow(const FunctionDecl *Function) : Function(Function) {
  walk(Function->getBody(), [&](const Stmt *S, ArrayRef<const Stmt *> Above) {
    MayJoinThreads = MayJoinThreads || mayJoinThreads(S, 0);
    if (isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt>(S))
      Jumps.push_back({Function, S, Above});
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
        Uses[Variable].push_back({Function, S, Above});
  });
}

ArrayRef<Located> Flow::usesOf(const VarDecl *Variable) const {
  auto Found = Uses.find(Variable);
  return Found == Uses.end() ? ArrayRef<Located>() : ArrayRef(Found->second);
}

bool Flow::isChanged(const VarDecl *Variable, const Stmt *Within) const {
  return llvm::any_of(usesOf(Variable), [&](const Located &Use) {
    return !onlyReads(Use) &&
           (!Within || llvm::is_contained(Use.Above, Within));
  });
}

bool Flow::isUniform(const Stmt *E) {
  bool Is = true;
  walk(E, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    if (const auto *Call = dyn_cast<CallExpr>(S))
      Is &= isArithmetic(Call);
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
        Is = Is && isUniform(Variable);
    Is &= !isa<CXXThisExpr, LambdaExpr>(S);
  });
  return Is;
}

bool Flow::isUniform(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage())
    return !isBuiltinVariable(Variable, "threadIdx");
  if (auto [Known, IsNew] = Uniform.try_emplace(Variable, true); !IsNew)
    return Known->second;
  Open.insert(Variable);
  auto KeepsIt = [&](const Located &Use) {
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(Use.user());
    const auto *Unary = dyn_cast_or_null<UnaryOperator>(Use.user());
    bool IsSet = Binary
                     ? Binary->isAssignmentOp() && isUniform(Binary->getRHS())
                     : Unary && Unary->isIncrementDecrementOp();
    return onlyReads(Use) || (IsSet && isReachedByAll(Use));
  };
  bool StartsSo = isa<ParmVarDecl>(Variable)
                      ? Function->hasAttr<CUDAGlobalAttr>()
                      : !Variable->getInit() || isUniform(Variable->getInit());
  bool Is = StartsSo && llvm::all_of(usesOf(Variable), KeepsIt);
  Open.erase(Variable);
  if (Is)
    return true;
  // What was worked out meanwhile took it to be uniform.
  Uniform.remove_if([&](const auto &Each) {
    return Each.second && !Open.contains(Each.first);
  });
  return Uniform[Variable] = false;
}

bool Flow::areBranchesUniform(ArrayRef<const Stmt *> Above) {
  return llvm::all_of(Above,
                      [&](const Stmt *S) { return isUniform(conditionOf(S)); });
}

bool Flow::isReachedByAll(const Located &At) {
  const SourceManager &Sources = Function->getASTContext().getSourceManager();
  auto MayPassBy = [&](const Located &Jump) {
    auto Loop = llvm::find_if(llvm::reverse(Jump.Above), isLoop);
    if (isa<BreakStmt, ContinueStmt>(Jump.Node))
      return Loop == Jump.Above.rend() || llvm::is_contained(At.Above, *Loop);
    return isa<GotoStmt>(Jump.Node) || Loop != Jump.Above.rend() ||
           Sources.isBeforeInTranslationUnit(Jump.Node->getBeginLoc(),
                                             At.Node->getBeginLoc());
  };
  return areBranchesUniform(At.Above) &&
         llvm::all_of(Jumps, [&](const Located &Jump) {
           return !MayPassBy(Jump) || areBranchesUniform(Jump.Above);
         });
}

bool isPure(const Stmt *E) {
  bool Is = true;
  walk(E, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    Is &= llvm::TypeSwitch<const Stmt *, bool>(S)
              .Case([](const CallExpr *Call) { return isArithmetic(Call); })
              .Case([](const BinaryOperator *Op) {
                return !Op->isAssignmentOp();
              })
              .Case([](const UnaryOperator *Op) {
                return !Op->isIncrementDecrementOp();
              })
              .Case([](const CXXConstructExpr *Made) {
                return Made->getConstructor()->isTrivial();
              })
              .Case<LambdaExpr, StmtExpr, CXXNewExpr, CXXDeleteExpr>(
                  [](const auto *) { return false; })
              .Case([](const Expr *Other) {
                return !Other->getType().isVolatileQualified();
              })
              .Default(false);
  });
  return Is;
}

llvm::MapVector<const VarDecl *, std::vector<const DeclRefExpr *>>
variablesIn(const Stmt *S) {
  llvm::MapVector<const VarDecl *, std::vector<const DeclRefExpr *>> Found;
  walk(S, [&](const Stmt *Inner, ArrayRef<const Stmt *>) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Inner))
      if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl()))
        Found[Variable].push_back(Name);
  });
  return Found;
}

bool holds(const Stmt *Outer, const Stmt *Inner) {
  bool Found = false;
  walk(Outer,
       [&](const Stmt *S, ArrayRef<const Stmt *>) { Found |= S == Inner; });
  return Found;
}

char axisOf(const Stmt *S, StringRef Name) {
  const auto *Field = dyn_cast<MemberExpr>(S);
  const VarDecl *Whole = Field ? variableOf(Field->getBase()) : nullptr;
  return Whole && isBuiltinVariable(Whole, Name)
             ? identifierOf(Field->getMemberDecl()).front()
             : '\0';
}

std::optional<CountedLoop> asCountedLoop(const Stmt *S) {
  const auto *For = dyn_cast<ForStmt>(S);
  const auto *Test =
      For ? dyn_cast_or_null<BinaryOperator>(For->getCond()) : nullptr;
  const auto *Step =
      For ? dyn_cast_or_null<UnaryOperator>(For->getInc()) : nullptr;
  if (!Test || !Step || Test->getOpcode() != BO_LT || !Step->isIncrementOp())
    return std::nullopt;
  CountedLoop Loop{For, variableOf(Test->getLHS()), nullptr, Test->getRHS()};
  if (!Loop.Counter || variableOf(Step->getSubExpr()) != Loop.Counter)
    return std::nullopt;
  const auto *Declared = dyn_cast_or_null<DeclStmt>(For->getInit());
  const auto *Set = dyn_cast_or_null<BinaryOperator>(For->getInit());
  if (Declared && Declared->isSingleDecl() &&
      Declared->getSingleDecl() == Loop.Counter &&
      Loop.Counter->getInitStyle() == VarDecl::CInit)
    Loop.First = Loop.Counter->getInit();
  else if (Set && Set->getOpcode() == BO_Assign &&
           variableOf(Set->getLHS()) == Loop.Counter)
    Loop.First = Set->getRHS();
  if (!Loop.First || !isPure(Loop.First) || !isPure(Loop.End) ||
      !Loop.Counter->getType()->isIntegerType() ||
      variablesIn(Loop.End).contains(Loop.Counter) ||
      variablesIn(Loop.First).contains(Loop.Counter))
    return std::nullopt;
  return Loop;
}

} // namespace cudamem
