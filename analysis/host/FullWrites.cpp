#include "analysis/host/FullWrites.h"
#include "analysis/facts/Budgets.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {

namespace {

using Dimensions = llvm::SmallVector<FullWrite::Dimension, 3>;

/// Leaves conversions that may lose bits of an `int`.
const Expr *withoutCasts(const Expr *E, const ASTContext &AST) {
  for (;;) {
    const auto *Cast = dyn_cast<CastExpr>(E = E->IgnoreParens());
    if (!Cast || !E->getType()->isIntegerType() ||
        AST.getTypeSize(E->getType()) < AST.getTypeSize(AST.IntTy))
      return E;
    E = Cast->getSubExpr();
  }
}

const Decl *declarationIn(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? Name->getDecl() : nullptr;
}

class FullWriteFinder {
public:
  FullWriteFinder(Program &Source, const FunctionDecl *Kernel)
      : Source(Source), AST(Kernel->getASTContext()), Kernel(Kernel),
        Lines(Source.Code.outlineOf(Kernel)) {}

  std::vector<FullWrite> find() {
    visit(Kernel->getBody(), {});
    return std::move(Found);
  }

private:
  const Stmt *parentOf(const Stmt *S) const {
    return Lines.ancestorsOf(S).back();
  }
  bool isLoaded(const DeclRefExpr *Use) const;
  bool neverChanges(const VarDecl *Variable) const {
    return llvm::all_of(Lines.usesOf(Variable),
                        [&](auto *Use) { return isLoaded(Use); });
  }
  /// What gave \p E its value, through variables that never change.
  const Expr *resolve(const Expr *E) const;
  /// The operands in both orders, or none for another operation.
  llvm::SmallVector<std::pair<const Expr *, const Expr *>, 2>
  operandsOf(const Expr *E, BinaryOperatorKind Kind) const;
  std::optional<unsigned> axisOf(const Expr *E, StringRef Builtin) const;
  /// The axis on which \p E is \p Builtin times `blockDim`.
  std::optional<unsigned> axisOfBlocks(const Expr *E, StringRef Builtin) const;
  std::optional<unsigned> axisOfThread(const Expr *E) const;
  std::optional<Product> productOf(const Expr *E) const;
  /// Adds the bounds that are all that \p Test being \p Truth asks.
  bool addBounds(const Expr *Test, bool Truth, Dimensions &Bounds) const;
  bool addStridingLoop(const ForStmt *Loop, Dimensions &Bounds);
  std::optional<Dimensions> shapeOf(const Expr *Index, Dimensions Bounds) const;
  bool isOnlyStoredThrough(const ParmVarDecl *Pointer) const;
  void noteStore(const Expr *Target, const Dimensions &Bounds);
  void visit(const Stmt *S, Dimensions Bounds);

  Program &Source;
  const ASTContext &AST;
  const FunctionDecl *Kernel;
  const Outline &Lines;
  /// The counters of loops that stride over the grid.
  llvm::SmallPtrSet<const Decl *, 2> Counters;
  std::vector<FullWrite> Found;
};

bool mayLeave(const Stmt *Root) {
  bool Leaves = false;
  walk(Root, [&](const Stmt *S, ArrayRef<const Stmt *> Ancestors) {
    bool IsInLoop =
        llvm::any_of(Ancestors, llvm::IsaPred<ForStmt, WhileStmt, DoStmt>);
    Leaves |= isa<ReturnStmt, GotoStmt, GCCAsmStmt>(S) ||
              (isa<BreakStmt, ContinueStmt>(S) && !IsInLoop);
  });
  return Leaves;
}

bool isReturn(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return isa<ReturnStmt>(Block && Block->size() == 1 ? Block->body_front() : S);
}

bool FullWriteFinder::isLoaded(const DeclRefExpr *Use) const {
  auto Ancestors = Lines.ancestorsOf(Use);
  for (const Stmt *Outer : llvm::reverse(Ancestors))
    if (!isa<ParenExpr>(Outer)) {
      const auto *Cast = dyn_cast<ImplicitCastExpr>(Outer);
      return Cast && Cast->getCastKind() == CK_LValueToRValue;
    }
  return false;
}

const Expr *FullWriteFinder::resolve(const Expr *E) const {
  for (unsigned Depth = 0; Depth < budget::MaxFormulaDepth; ++Depth) {
    E = withoutCasts(E, AST);
    const auto *Variable = dyn_cast_or_null<VarDecl>(declarationIn(E));
    if (!Variable || !Variable->isLocalVarDecl() || !Variable->getInit() ||
        !Variable->getType()->isIntegerType() ||
        (!Counters.contains(Variable) && !neverChanges(Variable)))
      break;
    E = Variable->getInit();
  }
  return E;
}

llvm::SmallVector<std::pair<const Expr *, const Expr *>, 2>
FullWriteFinder::operandsOf(const Expr *E, BinaryOperatorKind Kind) const {
  const auto *Binary = dyn_cast<BinaryOperator>(resolve(E));
  if (!Binary || Binary->getOpcode() != Kind)
    return {};
  return {{Binary->getLHS(), Binary->getRHS()},
          {Binary->getRHS(), Binary->getLHS()}};
}

std::optional<unsigned> FullWriteFinder::axisOf(const Expr *E,
                                                StringRef Builtin) const {
  const auto *Member = dyn_cast<MemberExpr>(resolve(E));
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  const auto *Base = Field ? dyn_cast<DeclRefExpr>(Member->getBase()) : nullptr;
  if (!Base || !isBuiltinVariable(Base->getDecl(), Builtin))
    return std::nullopt;
  return Field->getFieldIndex();
}

std::optional<unsigned> FullWriteFinder::axisOfBlocks(const Expr *E,
                                                      StringRef Builtin) const {
  for (auto [Blocks, Size] : operandsOf(E, BO_Mul))
    if (auto Axis = axisOf(Blocks, Builtin);
        Axis && Axis == axisOf(Size, "blockDim"))
      return Axis;
  return std::nullopt;
}

std::optional<unsigned> FullWriteFinder::axisOfThread(const Expr *E) const {
  for (auto [Start, Thread] : operandsOf(E, BO_Add))
    if (auto Axis = axisOf(Thread, "threadIdx");
        Axis && Axis == axisOfBlocks(Start, "blockIdx"))
      return Axis;
  return std::nullopt;
}

std::optional<Product> FullWriteFinder::productOf(const Expr *E) const {
  E = resolve(E);
  if (auto Constant = E->getIntegerConstantExpr(AST))
    return Product{Constant->getExtValue()};
  if (const auto *Given = dyn_cast_or_null<ParmVarDecl>(declarationIn(E));
      Given && Given->getType()->isIntegerType() && neverChanges(Given))
    return Product{1, {Given->getFunctionScopeIndex()}};
  auto Factors = operandsOf(E, BO_Mul);
  if (Factors.empty())
    return std::nullopt;
  std::optional<Product> Left = productOf(Factors[0].first),
                         Right = productOf(Factors[0].second);
  if (!Left || !Right ||
      llvm::MulOverflow(Left->Constant, Right->Constant, Left->Constant))
    return std::nullopt;
  Left->Parameters.append(Right->Parameters);
  llvm::sort(Left->Parameters);
  return Left;
}

bool FullWriteFinder::addBounds(const Expr *Test, bool Truth,
                                Dimensions &Bounds) const {
  const auto *Binary = dyn_cast<BinaryOperator>(Test->IgnoreParenImpCasts());
  if (!Binary)
    return false;
  const Expr *Index = Binary->getLHS(), *Limit = Binary->getRHS();
  if (Binary->getOpcode() == (Truth ? BO_LAnd : BO_LOr))
    return addBounds(Index, Truth, Bounds) && addBounds(Limit, Truth, Bounds);
  std::optional<unsigned> Axis = axisOfThread(Index);
  std::optional<Product> Count = productOf(Limit);
  if (Binary->getOpcode() != (Truth ? BO_LT : BO_GE) || !Axis || !Count ||
      std::ranges::count(Bounds, *Axis, &FullWrite::Dimension::Axis))
    return false;
  Bounds.push_back(
      {*Axis, Count,
       Counters.contains(declarationIn(withoutCasts(Index, AST)))});
  return true;
}

bool FullWriteFinder::addStridingLoop(const ForStmt *Loop, Dimensions &Bounds) {
  const auto *Start = dyn_cast_or_null<DeclStmt>(Loop->getInit());
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(Loop->getInc());
  if (!Start || !Start->isSingleDecl() || !Loop->getCond() || !Step ||
      Step->getOpcode() != BO_AddAssign ||
      declarationIn(Step->getLHS()) != Start->getSingleDecl() ||
      !llvm::all_of(Lines.usesOf(Start->getSingleDecl()), [&](auto *Use) {
        return Use == Step->getLHS() || isLoaded(Use);
      }))
    return false;
  Counters.insert(Start->getSingleDecl());
  size_t Before = Bounds.size();
  return addBounds(Loop->getCond(), true, Bounds) &&
         Bounds.size() == Before + 1 && Bounds.back().Strides &&
         axisOfBlocks(Step->getRHS(), "gridDim") == Bounds.back().Axis;
}

std::optional<Dimensions> FullWriteFinder::shapeOf(const Expr *Index,
                                                   Dimensions Bounds) const {
  auto Take = [&](unsigned Axis) {
    auto *Bound = std::ranges::find(Bounds, Axis, &FullWrite::Dimension::Axis);
    FullWrite::Dimension Taken{Axis};
    if (Bound != Bounds.end()) {
      Taken = *Bound;
      Bounds.erase(Bound);
    }
    return Taken;
  };
  // Past a striding loop, the thread's own index is only that of its first
  // turn.
  auto IsCurrent = [&](const Expr *E, const FullWrite::Dimension &Along) {
    return !Along.Strides ||
           Counters.contains(declarationIn(withoutCasts(E, AST)));
  };
  if (std::optional<unsigned> Axis = axisOfThread(Index)) {
    FullWrite::Dimension Only = Take(*Axis);
    return Bounds.empty() && IsCurrent(Index, Only)
               ? std::optional(Dimensions{Only})
               : std::nullopt;
  }
  for (auto [Rows, Column] : operandsOf(Index, BO_Add))
    for (auto [Row, Width] : operandsOf(Rows, BO_Mul))
      if (std::optional<unsigned> Axis = axisOfThread(Column);
          Axis && productOf(Width)) {
        FullWrite::Dimension Inner = Take(*Axis);
        std::optional<Dimensions> Shape = shapeOf(Row, Bounds);
        if (!Shape || Inner.Count != productOf(Width) ||
            !IsCurrent(Column, Inner) ||
            std::ranges::count(*Shape, *Axis, &FullWrite::Dimension::Axis))
          return std::nullopt;
        Shape->insert(Shape->begin(), Inner);
        return Shape;
      }
  return std::nullopt;
}

bool FullWriteFinder::isOnlyStoredThrough(const ParmVarDecl *Pointer) const {
  return llvm::all_of(Lines.usesOf(Pointer), [&](const DeclRefExpr *Use) {
    if (!isLoaded(Use))
      return false;
    const auto *Element = dyn_cast<ArraySubscriptExpr>(parentOf(parentOf(Use)));
    const auto *Store =
        Element ? dyn_cast<BinaryOperator>(parentOf(Element)) : nullptr;
    return Store && Store->getOpcode() == BO_Assign &&
           Store->getLHS() == Element && !isa<Expr>(parentOf(Store));
  });
}

void FullWriteFinder::noteStore(const Expr *Target, const Dimensions &Bounds) {
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Target);
  const auto *Pointer = dyn_cast_or_null<ParmVarDecl>(
      Element ? declarationIn(Element->getBase()->IgnoreImpCasts()) : nullptr);
  if (!Pointer || !isOnlyStoredThrough(Pointer))
    return;
  if (std::optional<Dimensions> Shape = shapeOf(Element->getIdx(), Bounds))
    Found.push_back({Pointer->getFunctionScopeIndex(),
                     Source.Types.size(Element->getType()), std::move(*Shape)});
}

/// Each thread within \p Bounds reaches \p S.
void FullWriteFinder::visit(const Stmt *S, Dimensions Bounds) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    for (const Stmt *Next : Block->body()) {
      const auto *Guard = dyn_cast<IfStmt>(Next);
      if (Guard && isReturn(Guard->getThen()) && !Guard->getElse() &&
          addBounds(Guard->getCond(), false, Bounds))
        continue;
      visit(Next, Bounds);
      if (mayLeave(Next))
        return;
    }
  } else if (const auto *Branch = dyn_cast<IfStmt>(S)) {
    if (Branch->getCond() && addBounds(Branch->getCond(), true, Bounds))
      visit(Branch->getThen(), Bounds);
  } else if (const auto *Loop = dyn_cast<ForStmt>(S)) {
    if (!mayLeave(Loop->getBody()) && addStridingLoop(Loop, Bounds))
      visit(Loop->getBody(), Bounds);
  } else if (const auto *Store = dyn_cast<BinaryOperator>(S)) {
    if (Store->getOpcode() == BO_Assign)
      noteStore(Store->getLHS(), Bounds);
  }
}

} // namespace

std::vector<FullWrite> findFullWrites(Program &Source,
                                      const FunctionDecl *Kernel) {
  // The outline has no uses within lambdas.
  if (!Kernel->getBody() || llvm::any_of(Source.Code.of(Kernel).Callees,
                                         [](const FunctionDecl *Callee) {
                                           return isLambdaCallOperator(Callee);
                                         }))
    return {};
  return FullWriteFinder(Source, Kernel).find();
}

} // namespace cudamem
