#include "analysis/interpreter/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {

void Interpreter::execute(const Stmt *S) {
  if (!S || !Now.active() || !Now.tryStep())
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    Scope Temporaries(*this);
    evaluate(E);
    return;
  }
  switch (S->getStmtClass()) {
  case Stmt::NullStmtClass:
    return;
  case Stmt::CompoundStmtClass:
    return executeBlock(llvm::cast<CompoundStmt>(S));
  case Stmt::DeclStmtClass:
    for (const Decl *D : llvm::cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
    return;
  case Stmt::IfStmtClass:
    return executeIf(llvm::cast<IfStmt>(S));
  case Stmt::SwitchStmtClass:
    return executeSwitch(llvm::cast<SwitchStmt>(S));
  case Stmt::ForStmtClass: {
    const auto *For = llvm::cast<ForStmt>(S);
    Scope Counters(*this);
    execute(For->getInit());
    return runLoop({S, For->getConditionVariableDeclStmt(), For->getCond(),
                    For->getInc(), nullptr, For->getBody()});
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = llvm::cast<CXXForRangeStmt>(S);
    Scope Iterators(*this);
    for (const Stmt *Part : std::initializer_list<const Stmt *>{
             For->getInit(), For->getRangeStmt(), For->getBeginStmt(),
             For->getEndStmt()})
      execute(Part);
    return runLoop({S, nullptr, For->getCond(), For->getInc(),
                    For->getLoopVarStmt(), For->getBody()});
  }
  case Stmt::WhileStmtClass: {
    const auto *While = llvm::cast<WhileStmt>(S);
    return runLoop({S, While->getConditionVariableDeclStmt(), While->getCond(),
                    nullptr, nullptr, While->getBody()});
  }
  case Stmt::DoStmtClass: {
    const auto *Do = llvm::cast<DoStmt>(S);
    Loop L{S, nullptr, Do->getCond(), nullptr, nullptr, Do->getBody()};
    const Expr *Condition = L.Condition->IgnoreParenImpCasts();
    const auto *Number = dyn_cast<IntegerLiteral>(Condition);
    const auto *Truth = dyn_cast<CXXBoolLiteralExpr>(Condition);
    if (!(Number && Number->getValue().isZero()) &&
        !(Truth && !Truth->getValue()))
      return runLoop(L);
    // The body of a statement-like macro is no loop.
    Join Exit = newJoin();
    runIteration(L, Exit);
    return arriveAt(Exit);
  }
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    if (Join *Target = isa<BreakStmt>(S) ? Top->Break : Top->Continue)
      leaveTo(*Target);
    return;
  case Stmt::ReturnStmtClass:
    return executeReturn(llvm::cast<ReturnStmt>(S));
  case Stmt::GotoStmtClass:
    return executeGoto(llvm::cast<GotoStmt>(S));
  case Stmt::LabelStmtClass:
    Top->PassedLabels.insert(llvm::cast<LabelStmt>(S)->getDecl());
    return execute(llvm::cast<LabelStmt>(S)->getSubStmt());
  case Stmt::AttributedStmtClass:
    return execute(llvm::cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return execute(llvm::cast<SwitchCase>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    return executeTry(llvm::cast<CXXTryStmt>(S));
  case Stmt::GCCAsmStmtClass:
    return runAssembly(llvm::cast<GCCAsmStmt>(S));
  default:
    return runOther(S);
  }
}

void Interpreter::runOther(const Stmt *) { loseTrack(); }

void Interpreter::executeScoped(const Stmt *S) {
  Scope Inner(*this);
  execute(S);
}

void Interpreter::executeBlock(const CompoundStmt *S) {
  Scope Block(*this);
  for (const Stmt *Child : S->body()) {
    for (const auto *Label = dyn_cast<LabelStmt>(Child); Label;
         Label = dyn_cast<LabelStmt>(Label->getSubStmt())) {
      auto Waiting = Top->Labels.extract(Label->getDecl());
      if (Waiting)
        arriveAt(Waiting.mapped());
    }
    if (!Now.active() && Top->Labels.empty())
      return;
    execute(Child);
  }
}

void Interpreter::executeGoto(const GotoStmt *S) {
  const LabelDecl *Label = S->getLabel();
  bool JumpsBack = Top->PassedLabels.contains(Label) &&
                   runningAST().getSourceManager().isBeforeInTranslationUnit(
                       Label->getLocation(), S->getGotoLoc());
  if (JumpsBack) {
    loseTrack();
    return;
  }
  Join &Target = Top->Labels.try_emplace(Label, newJoin()).first->second;
  Target.Cleanups = Cleanups.size();
  Target.Serial = 0;
  // The label may lie beyond a fork that is open now, so save the path.
  ++Forks;
  leaveTo(Target);
}

void Interpreter::executeIf(const IfStmt *S) {
  if (S->isConsteval())
    return executeScoped(S->isNegatedConsteval() ? S->getThen() : S->getElse());
  Scope Conditions(*this);
  execute(S->getInit());
  execute(S->getConditionVariableDeclStmt());
  auto Run = [&](const Stmt *Side) {
    executeScoped(Side);
    return Value();
  };
  choose(
      evaluate(S->getCond()), S->getThen(), S->getElse(),
      [&] { return Run(S->getThen()); }, [&] { return Run(S->getElse()); });
}

void Interpreter::executeSwitch(const SwitchStmt *S) {
  Scope Conditions(*this);
  execute(S->getInit());
  execute(S->getConditionVariableDeclStmt());
  Value Selector = evaluate(S->getCond());
  ScalarType Type = Types.scalar(S->getCond()->getType());

  Join Exit = newJoin();
  llvm::SmallDenseMap<const SwitchCase *, Join, 4> Entries;
  const SwitchCase *Default = nullptr;
  for (const SwitchCase *Label = S->getSwitchCaseList(); Label && Now.active();
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    if (!Case) {
      Default = Label;
      continue;
    }
    Value Low = evaluate(Case->getLHS());
    Value Matches =
        Case->getRHS()
            ? Values.apply(
                  Operator::Both,
                  Values.apply(Operator::GreaterEqual, Selector, Low, Type),
                  Values.apply(Operator::LessEqual, Selector,
                               evaluate(Case->getRHS()), Type),
                  BoolType)
            : Values.apply(Operator::Equal, Selector, Low, Type);
    Split Sides = Values.split(Matches, Case, nullptr);
    if (Sides.True) {
      Join &Entry = Entries[Case] = Exit;
      leaveIf(Matches, true, Sides, Entry);
    }
  }
  if (Default)
    Entries[Default] = Exit;
  leaveTo(Default ? Entries[Default] : Exit);

  {
    llvm::SaveAndRestore Target(Top->Break, &Exit);
    Scope Block(*this);
    const Stmt *Body = S->getBody();
    const auto *Compound = dyn_cast<CompoundStmt>(Body);
    for (const Stmt *Child :
         Compound ? ArrayRef<const Stmt *>(Compound->body_begin(),
                                           Compound->body_end())
                  : ArrayRef(Body)) {
      while (const auto *Label = dyn_cast<SwitchCase>(Child)) {
        if (auto Entry = Entries.find(Label); Entry != Entries.end()) {
          arriveAt(Entry->second);
          Entries.erase(Entry);
        }
        Child = Label->getSubStmt();
      }
      execute(Child);
    }
  }
  // Labels nested in other statements, as in Duff's device.
  for (auto &[Label, Entry] : Entries) {
    loseTrack();
    arriveAt(Entry);
  }
  arriveAt(Exit);
}

void Interpreter::executeReturn(const ReturnStmt *S) {
  const Expr *Returned = S->getRetValue();
  const VarDecl *Named = S->getNRVOCandidate();
  QualType Type = Top->Function->getReturnType();
  if (Returned && !(Named && Named->isNRVOVariable())) {
    Scope Temporaries(*this);
    if (Layout::isAggregate(Type))
      initialise(Top->Result, Returned);
    else if (Value Result = evaluate(Returned); !Type->isVoidType())
      Store.store(Top->Result, Type, std::move(Result), nullptr);
  }
  leaveTo(Top->Return);
}

void Interpreter::executeTry(const CXXTryStmt *S) {
  // Any call may throw, so the handlers start from a mix of the states before
  // and after the block, and those at each `throw`.
  ++Forks;
  Join Thrown = newJoin(), Exit = newJoin();
  ++Forks;
  auto MayThrow = [&] {
    LaneMask Active = Now.active();
    leaveTo(Thrown);
    Now.setActive(Active);
  };
  MayThrow();
  {
    llvm::SaveAndRestore Target(Handler, &Thrown);
    execute(S->getTryBlock());
  }
  MayThrow();
  leaveTo(Exit);
  arriveAt(Thrown);
  Now.takeUnlikelyBranch();
  Path Caught = Now.fork();
  for (unsigned Index = 0; Index < S->getNumHandlers() && !Now.isSpent();
       ++Index) {
    Now.resume(Caught);
    execute(S->getHandler(Index)->getHandlerBlock());
    leaveTo(Exit);
  }
  arriveAt(Exit);
}

LoopTest Interpreter::testLoop(const Loop &L) {
  execute(L.Declaration);
  if (!L.Condition)
    return {Value::integer(1)};
  Scope Temporaries(*this);
  const auto *Order = dyn_cast<BinaryOperator>(L.Condition->IgnoreParens());
  if (!Order || !(Order->isRelationalOp() || Order->getOpcode() == BO_NE) ||
      Order->getLHS()->getType()->isRealFloatingType())
    return {evaluate(L.Condition)};

  QualType Type = Order->getLHS()->getType();
  BinaryOperatorKind Opcode = Order->getOpcode();
  Value Low = evaluate(Order->getLHS()), High = evaluate(Order->getRHS());
  Value Holds = operate(Opcode, Low, Type, High, Type);
  if (Opcode == BO_GT || Opcode == BO_GE ||
      (Opcode == BO_NE && Low.first(Now.active()) > High.first(Now.active())))
    std::swap(Low, High);
  Value Gap = compute(Operator::Subtract, High, Low, LongType);
  if (Opcode == BO_LE || Opcode == BO_GE)
    Gap = compute(Operator::Add, Gap, Value::integer(1), LongType);
  return {std::move(Holds), std::move(Gap)};
}

bool Interpreter::runIteration(const Loop &L, Join &Exit) {
  uint64_t Outside = std::exchange(FurthestJump, UINT64_MAX);
  Join Next = newJoin();
  {
    llvm::SaveAndRestore Break(Top->Break, &Exit);
    llvm::SaveAndRestore Continue(Top->Continue, &Next);
    Scope Body(*this);
    execute(L.Element);
    execute(L.Body);
  }
  arriveAt(Next);
  execute(L.Increment);
  return std::exchange(FurthestJump, std::min(FurthestJump, Outside)) <=
         Exit.Serial;
}

} // namespace cudamem
