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
  Place of(const clang::Stmt *S) { return beside(S).of(S->getSourceRange()); }
  /// The name of a declaration.
  Place of(const clang::Decl *D) { return beside(D).of(D->getLocation()); }
  Place startOf(const clang::Stmt *S) { return beside(S).of(S->getBeginLoc()); }
  /// The whole of any macro use that holds \p Tokens, or the main file when
  /// they are not the user's.
  Place around(clang::SourceRange Tokens);
  /// Whether the place of \p Tokens holds them and nothing else.
  bool isSpelledOut(clang::SourceRange Tokens) const;
  bool isSpelledOut(const clang::Stmt *S) {
    return beside(S).isSpelledOut(S->getSourceRange());
  }
  /// Empty unless it is spelled out.
  llvm::StringRef textOf(clang::SourceRange Tokens) const;
  llvm::StringRef textOf(const clang::Stmt *S) {
    return beside(S).textOf(S->getSourceRange());
  }
  std::string pathOf(clang::FileID File);
  /// A macro of a library counts as the code that uses it.
  bool isInLibrary(clang::SourceLocation Location) const {
    return Sources.isInSystemHeader(Location);
  }

  bool isInLibrary(const clang::Stmt *S) {
    return beside(S).isInLibrary(S->getBeginLoc());
  }

  /// Lets the members that take a node take those of \p Other too. A location
  /// or range is always one of the first AST.
  void link(const clang::ASTContext &Other);
  /// Those of the AST that holds the node.
  Places &beside(const clang::Stmt *S);
  Places &beside(const clang::Decl *D);
  /// The files of the first AST in which a place has been given.
  std::vector<std::string> filesMet() const;
  /// Those of them that are a library's.
  std::vector<std::string> libraryFilesMet() const;

private:
  clang::CharSourceRange exactRange(clang::SourceRange Tokens) const;

  const clang::ASTContext &AST;
  const clang::SourceManager &Sources;
  llvm::DenseMap<clang::FileID, std::string> Paths;
  llvm::DenseMap<clang::SourceRange, Place> Known;
  std::vector<std::unique_ptr<Places>> Linked;
  llvm::DenseMap<const clang::Stmt *, Places *> Owners;
};

} // namespace cudamem

#endif
