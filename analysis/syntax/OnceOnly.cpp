#include "analysis/syntax/OnceOnly.h"

#include "analysis/syntax/Names.h"
#include "analysis/syntax/Walk.h"

using namespace clang;

namespace cudamem {
namespace {

bool isOneForProcess(const Decl *D) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  return Variable && Variable->hasGlobalStorage() && !Variable->getTLSKind();
}

const ValueDecl *variableIn(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name ? Name->getDecl() : nullptr;
}

/// Whether it is like `if (!done) { ...; done = true; }`, and nothing else
/// names the flag.
bool isLatched(const Outline &Holder, const IfStmt *If) {
  const Expr *Tested = If->getCond()->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Tested))
    Tested = Not->getSubExpr();
  const auto *Flag = dyn_cast_or_null<VarDecl>(variableIn(Tested));
  if (!isOneForProcess(Flag) || !Flag->isStaticLocal() ||
      Holder.usesOf(Flag).size() != 2)
    return false;
  bool IsSet = false;
  walk(If->getThen(), [&](const Stmt *S, ArrayRef<const Stmt *>) {
    const auto *Assignment = dyn_cast<BinaryOperator>(S);
    IsSet |= Assignment && Assignment->getOpcode() == BO_Assign &&
             variableIn(Assignment->getLHS()) == Flag;
  });
  return IsSet;
}

} // namespace

bool runsOnlyOnce(const Outline &Holder, const Expr *Call) {
  if (const auto *Called = dyn_cast<CallExpr>(Call);
      Called && identifierOf(Called->getDirectCallee()) == "call_once" &&
      libraryOf(Called->getDirectCallee()) == "std")
    return isOneForProcess(variableIn(Called->getArg(0)));
  return llvm::any_of(Holder.ancestorsOf(Call), [&](const Stmt *Around) {
    const auto *If = dyn_cast<IfStmt>(Around);
    const auto *Declaration = dyn_cast<DeclStmt>(Around);
    return (If && If->getCond() && isLatched(Holder, If)) ||
           (Declaration && llvm::all_of(Declaration->decls(), isOneForProcess));
  });
}

} // namespace cudamem
