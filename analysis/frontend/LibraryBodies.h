// Which bodies of a library's functions are parsed, skipped or replaced.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_LIBRARYBODIES_H
#define CUDAMEM_ANALYSIS_FRONTEND_LIBRARYBODIES_H

#include "clang/AST/Decl.h"
#include "clang/Lex/Preprocessor.h"

namespace cudamem {

class LibraryBodies {
public:
  /// The functions under \p ModelledDirs have models.
  explicit LibraryBodies(std::vector<std::string> ModelledDirs)
      : ModelledDirs(std::move(ModelledDirs)) {}

  /// For a function of a system header, whose `{` the parser has just read.
  /// It may move the lexer.
  bool shouldSkip(const clang::Decl &D, clang::Preprocessor &PP);

private:
  bool isModelled(llvm::StringRef File) const;
  /// Device code, and the templates of a file that launches kernels.
  bool isNeeded(const clang::FunctionDecl &Function,
                const clang::SourceManager &Sources);

  std::vector<std::string> ModelledDirs;
  llvm::DenseMap<clang::FileID, bool> Launching;
};

} // namespace cudamem

#endif
