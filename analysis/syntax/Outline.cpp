#include "analysis/syntax/Outline.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace cudamem {

Outline::Outline(const FunctionDecl *Definition) : Function(Definition) {
  walkFunction(Definition,
               [&](const Stmt *S, ArrayRef<const Stmt *> Ancestors) {
                 if (!Ancestors.empty())
                   Parents.try_emplace(S, Ancestors.back());
                 if (const auto *Name = dyn_cast<DeclRefExpr>(S))
                   Uses[Name->getDecl()].push_back(Name);
                 if (const auto *Block = dyn_cast<CompoundStmt>(S))
                   for (auto [Index, Child] : llvm::enumerate(Block->body()))
                     PlacesInBlocks[Child] = Index;
               });
}

llvm::SmallVector<const Stmt *> Outline::ancestorsOf(const Stmt *S) const {
  llvm::SmallVector<const Stmt *> Found;
  while ((S = Parents.lookup(S)))
    Found.push_back(S);
  std::ranges::reverse(Found);
  return Found;
}

std::optional<ArrayRef<const Stmt *>>
Outline::statementsAfter(const Expr *E) const {
  const Stmt *Whole = isa_and_nonnull<ExprWithCleanups>(Parents.lookup(E))
                          ? Parents.lookup(E)
                          : E;
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Parents.lookup(Whole));
  if (!Block)
    return std::nullopt;
  return ArrayRef<const Stmt *>(Block->body_begin(), Block->body_end())
      .drop_front(PlacesInBlocks.lookup(Whole) + 1);
}

ArrayRef<const DeclRefExpr *> Outline::usesOf(const Decl *D) const {
  auto Found = Uses.find(D);
  if (Found == Uses.end())
    return {};
  return Found->second;
}

} // namespace cudamem
