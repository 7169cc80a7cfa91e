#include "analysis/syntax/Fallbacks.h"

#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Names.h"
#include "analysis/syntax/Walk.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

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

bool isErrorQuery(const Stmt *S) {
  const auto *Called = dyn_cast<CallExpr>(S);
  return Called &&
         llvm::is_contained({"cudaGetLastError", "cudaPeekAtLastError"},
                            identifierOf(Called->getDirectCallee()));
}

/// Whether \p S names an error that a launch with a wrong shape gives.
bool namesLaunchError(const Stmt *S) {
  const auto *Named = dyn_cast<DeclRefExpr>(S);
  return Named && llvm::is_contained({"cudaErrorInvalidConfiguration",
                                      "cudaErrorInvalidValue",
                                      "cudaErrorLaunchOutOfResources"},
                                     identifierOf(Named->getDecl()));
}

/// Whether \p S, within a test of a launch's status, leads to another try.
bool triesAgain(const Stmt *S, const CUDAKernelCallExpr *Launch,
                bool IsInLoop) {
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  // Testing for success ends a search, where testing for failure gives up.
  bool Tries = isa<CUDAKernelCallExpr, ContinueStmt>(S) ||
               (IsInLoop && Binary && Binary->getOpcode() == BO_EQ);
  if (const Decl *Changed = Binary ? targetOf(Binary) : nullptr)
    walk(Launch->getConfig(), [&](const Stmt *Part, Ancestry) {
      const auto *Named = dyn_cast<DeclRefExpr>(Part);
      Tries |= Named && Named->getDecl() == Changed;
    });
  return Tries;
}

bool probesLaunch(const Outline &Holder, const CUDAKernelCallExpr *Launch) {
  // Enough to wait, to keep the status and to test it.
  constexpr size_t NearbyStatements = 3;
  bool IsInLoop =
      llvm::any_of(Holder.ancestorsOf(Launch),
                   llvm::IsaPred<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>);
  bool Asks = false, HasPlan = false;
  for (const Stmt *Next : Holder.statementsAfter(Launch)
                              .value_or(Ancestry())
                              .take_front(NearbyStatements)) {
    bool HasAsked = Asks, IsAboutIt = false;
    walk(Next, [&](const Stmt *S, Ancestry) {
      const auto *E = dyn_cast<Expr>(S);
      Asks |= isErrorQuery(S);
      IsAboutIt |= isErrorQuery(S) ||
                   (HasAsked && isa<DeclRefExpr>(S) &&
                    identifierOf(E->getType()->getAsEnumDecl()) == "cudaError");
      HasPlan |= Asks && namesLaunchError(S);
    });
    if (IsAboutIt && isa<IfStmt>(Next))
      walk(Next, [&](const Stmt *S, Ancestry) {
        HasPlan |= triesAgain(S, Launch, IsInLoop);
      });
  }
  return HasPlan;
}

/// The first test of \p Status after \p Call, before anything else sets it.
const Stmt *laterTestOf(const Outline &Holder, const Decl *Status,
                        const Expr *Call) {
  const SourceManager &Sources =
      Holder.function()->getASTContext().getSourceManager();
  ArrayRef<const DeclRefExpr *> Uses = Holder.usesOf(Status);
  const auto *Later = llvm::partition_point(Uses, [&](const DeclRefExpr *Use) {
    return Sources.isBeforeInTranslationUnit(Use->getLocation(),
                                             Call->getBeginLoc());
  });
  for (const DeclRefExpr *Use : ArrayRef(Later, Uses.end())) {
    llvm::SmallVector<const Stmt *> Ancestors = Holder.ancestorsOf(Use);
    if (Ancestors.empty() || targetOf(Ancestors.back()) == Status)
      break;
    if (const Stmt *Test = testAround(Ancestors))
      return Test;
  }
  return nullptr;
}

} // namespace

bool onlyGivesUp(const Stmt *Handler) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Handler);
  const auto *Last =
      dyn_cast_or_null<CallExpr>(Block ? Block->body_back() : Handler);
  if (!Last || !Last->getDirectCallee() ||
      !Last->getDirectCallee()->isNoReturn())
    return false;
  auto IsText = [](QualType Type) {
    return Type->isPointerType() && Type->getPointeeType().isConstQualified() &&
           Type->getPointeeType()->isCharType();
  };
  bool Reports = true;
  walk(Handler, [&](const Stmt *S, Ancestry) {
    Reports &=
        !isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, CXXThisExpr>(S);
    const auto *Named = dyn_cast<DeclRefExpr>(S);
    const ValueDecl *D = Named ? Named->getDecl() : nullptr;
    if (!D || isInLibrary(D))
      return;
    const auto *Function = dyn_cast<FunctionDecl>(D);
    Reports &= Function
                   ? Function->isNoReturn() || IsText(Function->getReturnType())
                   : IsText(D->getType()) ||
                         D->getType()->isIntegralOrEnumerationType();
  });
  return Reports;
}

bool expectsFailure(const Outline &Holder, const Expr *Call) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call))
    return probesLaunch(Holder, Launch);
  llvm::SmallVector<const Stmt *> Ancestors = Holder.ancestorsOf(Call);
  if (Ancestors.empty())
    return false;
  if (const Stmt *OnTheSpot = testAround(Ancestors)) {
    Response Made = responseOf(OnTheSpot);
    return Made.Recovers || !Made.GivesUp;
  }
  bool IsAnswer = Holder.function()->getReturnType()->isBooleanType() &&
                  isa<BinaryOperator, CastExpr>(Ancestors.back()) &&
                  llvm::any_of(Ancestors, llvm::IsaPred<ReturnStmt>);
  const Stmt *Later = laterTestOf(Holder, targetOf(Ancestors.back()), Call);
  return IsAnswer || (Later && responseOf(Later).Recovers);
}

} // namespace cudamem
