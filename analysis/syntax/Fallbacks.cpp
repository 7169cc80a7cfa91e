#include "analysis/syntax/Fallbacks.h"

#include "analysis/syntax/Names.h"
#include "analysis/syntax/Walk.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cudamem {

namespace {

using Ancestry = ArrayRef<const Stmt *>;

/// The variable that \p Parent initialises or assigns.
const Decl *targetOf(const Stmt *Parent) {
  if (const auto *Declared = dyn_cast<DeclStmt>(Parent))
    return *Declared->decl_begin();
  const auto *Assigned = dyn_cast<BinaryOperator>(Parent);
  return Assigned && Assigned->isAssignmentOp()
             ? Assigned->getLHS()->getReferencedDeclOfCallee()
             : nullptr;
}

/// The branch or loop that tests a status on the spot, outside any macro.
const Stmt *testAround(Ancestry Ancestors) {
  const Stmt *Test = nullptr;
  for (const Stmt *Outer : Ancestors)
    Test = isa<Expr>(Outer) ? Test : Outer;
  return isa_and_nonnull<IfStmt, WhileStmt, DoStmt, ForStmt>(Test) &&
                 isa<BinaryOperator, CastExpr>(Ancestors.back()) &&
                 !Test->getBeginLoc().isMacroID()
             ? Test
             : nullptr;
}

struct Response {
  bool GivesUp = false;
  /// It clears the error, or goes on to another try.
  bool Recovers = false;
};

Response responseOf(const Stmt *Test) {
  Response Found;
  walk(Test, [&](const Stmt *S, Ancestry Ancestors) {
    const auto *Called = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Called ? Called->getDirectCallee() : nullptr;
    Found.GivesUp |= isa<CXXThrowExpr, ReturnStmt, GotoStmt>(S) ||
                     (Callee && Callee->isNoReturn());
    Found.Recovers |= isa<ContinueStmt>(S) ||
                      (identifierOf(Callee) == "cudaGetLastError" &&
                       isa<CompoundStmt, CStyleCastExpr>(Ancestors.back()));
  });
  return Found;
}

} // namespace

bool expectsFailure(const FunctionDecl *Holder, const Expr *Call) {
  const Stmt *OnTheSpot = nullptr, *Later = nullptr;
  const Decl *Status = nullptr;
  bool IsAnswer = false;
  walkFunction(Holder, [&](const Stmt *S, Ancestry Ancestors) {
    const auto *Named = dyn_cast<DeclRefExpr>(S);
    if (S == Call && !Ancestors.empty()) {
      OnTheSpot = testAround(Ancestors);
      Status = targetOf(Ancestors.back());
      IsAnswer = Holder->getReturnType()->isBooleanType() &&
                 isa<BinaryOperator, CastExpr>(Ancestors.back()) &&
                 llvm::any_of(Ancestors, llvm::IsaPred<ReturnStmt>);
    } else if (Named && Named->getDecl() == Status && !Later) {
      Later = testAround(Ancestors);
    }
  });
  if (OnTheSpot) {
    Response Made = responseOf(OnTheSpot);
    return Made.Recovers || !Made.GivesUp;
  }
  return IsAnswer || (Later && responseOf(Later).Recovers);
}

} // namespace cudamem
