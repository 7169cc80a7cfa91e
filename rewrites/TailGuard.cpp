#include "rewrites/Flow.h"
#include "rewrites/Rewrites.h"

using namespace clang;

namespace cudamem {

namespace {

/// Whether it is `blockIdx.x * blockDim.x + threadIdx.x`, in any order.
bool isIndexInGrid(const Expr *E) {
  auto Is = [](const Expr *Part, StringRef Name) {
    return axisOf(Part->IgnoreParenCasts(), Name) == 'x';
  };
  auto IsBlockStart = [&](const Expr *Part) {
    const auto *Product = dyn_cast<BinaryOperator>(Part->IgnoreParenCasts());
    return Product && Product->getOpcode() == BO_Mul &&
           Is(Product->getLHS(), "blockIdx") !=
               Is(Product->getRHS(), "blockIdx");
  };
  const auto *Sum = dyn_cast<BinaryOperator>(E->IgnoreParenCasts());
  return Sum && Sum->getOpcode() == BO_Add &&
         ((IsBlockStart(Sum->getLHS()) && Is(Sum->getRHS(), "threadIdx")) ||
          (IsBlockStart(Sum->getRHS()) && Is(Sum->getLHS(), "threadIdx")));
}
} // namespace

std::optional<Fix> rewrite(Code &In, const GuardTail &Asked) {
  std::optional<Located> At = In.find(Asked.Access);
  if (!At || !At->isInKernel())
    return std::nullopt;
  Flow Variables(At->Function);
  const auto *Count =
      llvm::find_if(At->Function->parameters(), [&](const ParmVarDecl *Each) {
        return identifierOf(Each) == Asked.Count;
      });
  if (Count == At->Function->param_end() || Variables.isChanged(*Count) ||
      !Variables.leavesThreadsApart())
    return std::nullopt;
  for (const Stmt *S : At->Function->getBody()->children()) {
    const auto *Names = dyn_cast<DeclStmt>(S);
    const auto *Index = Names && Names->isSingleDecl()
                            ? dyn_cast<VarDecl>(Names->getSingleDecl())
                            : nullptr;
    if (!Index || !Index->getInit() || !isIndexInGrid(Index->getInit()))
      continue;
    // An index that is compared may be meant to pass the count, for other work.
    bool IsCompared =
        llvm::any_of(Variables.usesOf(Index), [](const Located &Use) {
          return llvm::any_of(Use.Above, [](const Stmt *Outer) {
            return isa<BinaryOperator>(Outer) &&
                   cast<BinaryOperator>(Outer)->isRelationalOp();
          });
        });
    SourceRange Whole = In.wholeStatement(S);
    if (IsCompared || Variables.isChanged(Index) || Whole.isInvalid() ||
        !variablesIn(At->Node).contains(Index))
      break;
    return Fix{
        "return from the threads past '" + Asked.Count + "'",
        {In.linesAfter(Whole, llvm::formatv("if ({0} >= {1})\n{2}return;",
                                            Index->getName(), Asked.Count,
                                            In.indentStep(At->Function))
                                  .str())}};
  }
  return std::nullopt;
}

} // namespace cudamem
