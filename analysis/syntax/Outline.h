// What surrounds each statement of a function, found by one walk.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_OUTLINE_H
#define CUDAMEM_ANALYSIS_SYNTAX_OUTLINE_H

#include "analysis/syntax/Walk.h"

namespace cudamem {

class Outline {
public:
  explicit Outline(const clang::FunctionDecl *Definition);

  const clang::FunctionDecl *function() const { return Function; }
  /// Innermost last.
  llvm::SmallVector<const clang::Stmt *>
  ancestorsOf(const clang::Stmt *S) const;
  /// What follows \p E in its block; nothing unless it is a statement of one.
  std::optional<llvm::ArrayRef<const clang::Stmt *>>
  statementsAfter(const clang::Expr *E) const;
  /// In the order of the walk.
  llvm::ArrayRef<const clang::DeclRefExpr *> usesOf(const clang::Decl *D) const;

private:
  const clang::FunctionDecl *Function;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
  llvm::DenseMap<const clang::Stmt *, unsigned> PlacesInBlocks;
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::DeclRefExpr *>>
      Uses;
};

} // namespace cudamem

#endif
