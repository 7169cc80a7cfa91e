#include "analysis/device/observers/Discards.h"

#include "analysis/syntax/Walk.h"

using namespace clang;

namespace cudamem {

namespace {

/// The variable that \p Parent gives its child's value to, or null.
const ValueDecl *receiverIn(const Stmt *Parent, const Expr *Loaded) {
  if (const auto *Declaration = dyn_cast<DeclStmt>(Parent))
    for (const Decl *Each : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Each);
          Variable && Variable->getInit() &&
          Variable->getInit()->IgnoreUnlessSpelledInSource() == Loaded)
        return Variable;
  const auto *Assignment = dyn_cast<BinaryOperator>(Parent);
  if (!Assignment || Assignment->getOpcode() != BO_Assign ||
      Assignment->getRHS()->IgnoreParenImpCasts() != Loaded)
    return nullptr;
  const auto *Target =
      dyn_cast<DeclRefExpr>(Assignment->getLHS()->IgnoreParens());
  return Target ? Target->getDecl() : nullptr;
}

/// Whether \p Child is a side of \p Parent, which not all take.
bool isSideOf(const Stmt *Parent, const Stmt *Child) {
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return Child != If->getCond();
  const auto *Choice = dyn_cast<ConditionalOperator>(Parent);
  return Choice && Child != Choice->getCond();
}
} // namespace

bool mayBeDiscarded(const AccessSource &Load) {
  const FunctionDecl *Function = Load.Function->getDefinition();
  const ValueDecl *Holder = nullptr;
  llvm::SmallPtrSet<const Stmt *, 8> AroundLoad;
  bool IsUsedAlways = false;
  if (!Function)
    return false;
  walkFunction(Function, [&](const Stmt *S, ArrayRef<const Stmt *> Above) {
    if (!Holder) {
      Holder = receiverIn(S, Load.Reported->IgnoreParenImpCasts());
      if (Holder)
        AroundLoad.insert_range(Above);
      return;
    }
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Assignment = dyn_cast<BinaryOperator>(Above.back());
    if (!Name || Name->getDecl() != Holder ||
        (Assignment && Assignment->getOpcode() == BO_Assign &&
         Assignment->getLHS() == S))
      return;
    bool IsConditional = false;
    for (auto [Index, Parent] : llvm::enumerate(Above))
      IsConditional |=
          !AroundLoad.contains(Parent) &&
          isSideOf(Parent, Index + 1 < Above.size() ? Above[Index + 1] : S);
    IsUsedAlways |= !IsConditional;
  });
  // Of a record's fields, the compiler loads only those that are used.
  const RecordDecl *Record =
      Holder ? Holder->getType()->getAsRecordDecl() : nullptr;
  bool IsOwnRecord =
      Record && !Record->getASTContext().getSourceManager().isInSystemHeader(
                    Record->getLocation());
  return Holder && (!IsUsedAlways || IsOwnRecord);
}

} // namespace cudamem
