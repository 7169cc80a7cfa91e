#include "analysis/Coverage.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {

namespace {

/// A name this close to a kernel's was probably meant for it.
constexpr unsigned MaxTypos = 2;

/// Most functors only compute on the values that they are given.
bool mayUseMemory(Program &Source, const FunctionDecl *Functor) {
  bool Uses = false;
  for (const FunctionDecl *Function : Source.Code.reachableFrom(Functor))
    walkFunction(Function, [&](const Stmt *S, ArrayRef<const Stmt *>) {
      const auto *E = dyn_cast<Expr>(S);
      const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
      Uses |=
          (E && E->getType()->isObjectPointerType() && !isa<CXXThisExpr>(E)) ||
          (Operator && Operator->getOperator() == OO_Subscript);
    });
  return Uses;
}

/// Those that only a launcher with no model runs, such as thrust's `sort`.
void listUnseenFunctors(Program &Source, Facts &Out) {
  if (Source.Found.Functors.empty())
    return;
  llvm::DenseSet<const FunctionDecl *> Called, Mentioned;
  for (const FunctionDecl *Kernel : Source.Found.Kernels)
    Called.insert_range(Source.Code.reachableFrom(Kernel));
  for (const FunctionDecl *Function : Source.Found.HostFunctions)
    for (const FunctionDecl *Callee : Source.Code.of(Function).Callees)
      if (isLambdaCallOperator(Callee))
        Mentioned.insert(Callee);
  for (const FunctionDecl *Functor : Source.Found.Functors)
    if (!Called.contains(Functor) &&
        (Mentioned.contains(Functor) ||
         cast<CXXMethodDecl>(Functor)->getParent()->isReferenced()) &&
        mayUseMemory(Source, Functor))
      Out.Shortfalls.push_back(
          {Shortfall::UncalledFunctor, Source.Where.of(Functor)});
}

void listUnusedHint(Program &Source, const KernelHint &Hint, Facts &Out) {
  bool IsUsed = llvm::any_of(
      Out.Kernels, [&](const Kernel &K) { return Hint.isFor(K.Function); });
  StringRef Name = StringRef(Hint.Kernel).substr(Hint.Kernel.rfind(':') + 1);
  for (auto [Definition, K] : llvm::zip(Source.Found.Kernels, Out.Kernels)) {
    // Not its name: a note there means that the kernel was not analysed.
    Place Where = Source.Where.of(Definition->getBeginLoc());
    if (!IsUsed && identifierOf(Definition).edit_distance(Name) <= MaxTypos)
      Out.Shortfalls.push_back(
          {Shortfall::MisnamedHint, Where, K.Function, Hint.Kernel});
    for (const std::string &Argument : llvm::make_first_range(Hint.Arguments))
      if (Hint.isFor(K.Function) &&
          llvm::none_of(Definition->parameters(), [&](const ParmVarDecl *P) {
            return identifierOf(P) == Argument &&
                   P->getType()->isIntegralOrEnumerationType();
          }))
        Out.Shortfalls.push_back(
            {Shortfall::HintForNoParameter, Where, K.Function, Argument});
  }
}

} // namespace

void noteCoverage(Program &Source, Facts &Out) {
  for (const FunctionDecl *Template : Source.Found.UnusedTemplates)
    Out.Shortfalls.push_back({Shortfall::UnusedTemplate,
                              Source.Where.of(Template), plainName(Template)});
  listUnseenFunctors(Source, Out);
  for (const KernelHint &Hint : Out.Options.Hints)
    listUnusedHint(Source, Hint, Out);
}

} // namespace cudamem
