// From AST nodes to the places that findings carry.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_PLACES_H
#define CUDAMEM_ANALYSIS_SYNTAX_PLACES_H

#include "findings/Place.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

namespace cudamem {

class Places {
public:
  explicit Places(const clang::ASTContext &AST)
      : AST(AST), Sources(AST.getSourceManager()) {}

  /// The text as written, or the use of the macro that it comes from.
  Place of(clang::SourceRange Tokens);
  Place of(const clang::Stmt *S) { return of(S->getSourceRange()); }
  /// The name of a declaration.
  Place of(const clang::Decl *D) { return of(D->getLocation()); }
  /// The whole of any macro use that holds \p Tokens, or the main file when
  /// they are not the user's.
  Place around(clang::SourceRange Tokens);
  /// Whether the place of \p Tokens holds them and nothing else.
  bool isSpelledOut(clang::SourceRange Tokens) const;
  /// Empty unless it is spelled out.
  llvm::StringRef textOf(clang::SourceRange Tokens) const;
  std::string pathOf(clang::FileID File);
  /// A macro of a library counts as the code that uses it.
  bool isInLibrary(clang::SourceLocation Location) const {
    return Sources.isInSystemHeader(Location);
  }

private:
  clang::CharSourceRange exactRange(clang::SourceRange Tokens) const;

  const clang::ASTContext &AST;
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, std::string> Paths;
  llvm::DenseMap<clang::SourceRange, Place> Known;
};

} // namespace cudamem

#endif
