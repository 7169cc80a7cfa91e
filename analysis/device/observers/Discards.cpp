#include "analysis/device/observers/Discards.h"

#include "analysis/syntax/Walk.h"

#include "analysis/syntax/Marks.h"
#include <set>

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

/// Whether \p S ends in a jump.
bool leaves(const Stmt *S) {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(S);
  return Block ? leaves(Block->body_back())
               : isa_and_nonnull<ReturnStmt, ContinueStmt, BreakStmt>(S);
}

/// The conditions on the way to \p S, each with the side that leads to it.
/// Those that are spelt alike are equal.
std::set<llvm::FoldingSetNodeID> conditionsOf(const Stmt *S,
                                              ArrayRef<const Stmt *> Above,
                                              const ASTContext &AST) {
  std::set<llvm::FoldingSetNodeID> Found;
  auto Add = [&](const Expr *Condition, bool Side) {
    llvm::FoldingSetNodeID Key;
    Condition->Profile(Key, AST, /*Canonical=*/true);
    Key.AddBoolean(Side);
    Found.insert(std::move(Key));
  };
  for (auto [Index, Parent] : llvm::enumerate(Above)) {
    const Stmt *Child = Index + 1 < Above.size() ? Above[Index + 1] : S;
    if (const auto *If = dyn_cast<IfStmt>(Parent);
        If && If->getCond() && Child != If->getCond())
      Add(If->getCond(), Child == If->getThen());
    if (const auto *Choice = dyn_cast<ConditionalOperator>(Parent);
        Choice && Child != Choice->getCond())
      Add(Choice->getCond(), Child == Choice->getTrueExpr());
    if (const auto *Block = dyn_cast<CompoundStmt>(Parent))
      for (const Stmt *Earlier : llvm::make_range(
               Block->body_begin(), llvm::find(Block->body(), Child)))
        if (const auto *Guard = dyn_cast<IfStmt>(Earlier);
            Guard && Guard->getCond() && leaves(Guard->getThen()))
          Add(Guard->getCond(), false);
  }
  return Found;
}
} // namespace

bool mayBeDiscarded(const AccessSource &Load) {
  const FunctionDecl *Function = Load.Function->getDefinition();
  const ValueDecl *Holder = nullptr;
  std::set<llvm::FoldingSetNodeID> AroundLoad;
  bool IsUsedAlways = false;
  if (!Function)
    return false;
  walkFunction(Function, [&](const Stmt *S, ArrayRef<const Stmt *> Above) {
    if (!Holder) {
      Holder = receiverIn(S, Load.Reported->IgnoreParenImpCasts());
      if (Holder)
        AroundLoad = conditionsOf(S, Above, Function->getASTContext());
      return;
    }
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    const auto *Assignment = dyn_cast<BinaryOperator>(Above.back());
    if (!Name || Name->getDecl() != Holder ||
        (Assignment && Assignment->getOpcode() == BO_Assign &&
         Assignment->getLHS() == S))
      return;
    IsUsedAlways |= std::ranges::includes(
        AroundLoad, conditionsOf(S, Above, Function->getASTContext()),
        std::less());
  });
  // Of a record's fields, the compiler loads only those that are used.
  const RecordDecl *Record =
      Holder ? Holder->getType()->getAsRecordDecl() : nullptr;
  bool IsOwnRecord = Record && !isInLibrary(Record);
  return Holder && (!IsUsedAlways || IsOwnRecord);
}

} // namespace cudamem
