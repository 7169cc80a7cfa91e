#include "analysis/syntax/Walk.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cudamem {

namespace {

/// The side that a template's arguments rule out, which the compiler drops.
const Stmt *deadSide(const IfStmt *If, const ASTContext *AST) {
  bool Truth = false;
  if (!AST || !If->getCond() || If->getCond()->isValueDependent() ||
      !If->getCond()->EvaluateAsBooleanCondition(Truth, *AST))
    return nullptr;
  return Truth ? If->getElse() : If->getThen();
}

void walkBelow(const Stmt *S, llvm::SmallVectorImpl<const Stmt *> &Ancestors,
               StatementVisitor Visit, const ASTContext *Folding) {
  if (!S)
    return;
  Visit(S, Ancestors);
  Ancestors.push_back(S);
  const auto *If = dyn_cast<IfStmt>(S);
  const Stmt *Dead = If ? deadSide(If, Folding) : nullptr;
  auto Enter = [&](const Stmt *Child) {
    if (Child != Dead)
      walkBelow(Child, Ancestors, Visit, Folding);
  };
  if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
    llvm::for_each(Lambda->capture_inits(), Enter);
  else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(S))
    Enter(Argument->getExpr());
  else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S))
    Enter(Default->getExpr());
  else if (const auto *Each = dyn_cast<ArrayInitLoopExpr>(S))
    Enter(Each->getCommonExpr()->getSourceExpr());
  else if (const auto *Captured = dyn_cast<CapturedStmt>(S))
    Enter(Captured->getCapturedStmt());
  else
    llvm::for_each(S->children(), Enter);
  Ancestors.pop_back();
}

} // namespace

void walk(const Stmt *Root, StatementVisitor Visit) {
  llvm::SmallVector<const Stmt *, 32> Ancestors;
  walkBelow(Root, Ancestors, Visit, nullptr);
}

void walkFunction(const FunctionDecl *Definition, StatementVisitor Visit) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
    for (const CXXCtorInitializer *Init : Constructor->inits())
      walk(Init->getInit(), Visit);
  llvm::SmallVector<const Stmt *, 32> Ancestors;
  walkBelow(Definition->getBody(), Ancestors, Visit,
            Definition->isTemplateInstantiation() ? &Definition->getASTContext()
                                                  : nullptr);
}

} // namespace cudamem
