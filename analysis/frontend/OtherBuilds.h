// How the user's text may read in a build with other macros or another target.
// The answers come from tokens alone, and err towards "it may differ".

#ifndef CUDAMEM_ANALYSIS_FRONTEND_OTHERBUILDS_H
#define CUDAMEM_ANALYSIS_FRONTEND_OTHERBUILDS_H

#include "analysis/frontend/Choices.h"
#include "analysis/syntax/Places.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class MacroInfo;
} // namespace clang

namespace cudamem {

class OtherBuilds {
public:
  OtherBuilds(clang::ASTContext &AST, clang::Preprocessor &PP,
              const Choices &Made, bool HadErrors)
      : Where(AST), PP(PP), Made(Made), HadErrors(HadErrors) {}

  /// Whether any build has code that errors took from this parse.
  bool haveLostCode() const { return HadErrors; }

  /// Whether \p Text may be other code: it has a conditional directive, or
  /// a macro that an untaken branch defines as more than a number.
  bool changeCode(clang::SourceRange Text);
  /// Whether they may change that, or the value of a macro in \p Text, which
  /// code in \p User relies on.
  bool changeValues(clang::SourceRange Text, clang::FileID User);
  /// Whether code in \p User may get another definition than the one at
  /// \p Definition, through other includes or another includer.
  bool replace(clang::SourceLocation Definition, clang::FileID User);
  /// Whether a branch that was not taken has \p Name, if only through a macro.
  bool mention(llvm::StringRef Name);
  bool isAbout(const clang::ASTContext &AST) const {
    return &AST.getSourceManager() == &PP.getSourceManager();
  }
  /// Whether the host, or another target, may read \p Text differently.
  bool targetChanges(clang::SourceRange Text) {
    return Made.Target.touch(Where.around(Text));
  }

private:
  using Words = llvm::SetVector<llvm::StringRef>;

  struct UntakenWords {
    Words All;
    /// For each macro that is defined or undefined, what follows its name.
    llvm::StringMap<std::vector<llvm::StringRef>> Macros;
    bool IncludesOwnHeader = false;
  };

  const UntakenWords &untaken();
  /// All that \p Name has had in this parse, outside libraries.
  std::vector<const clang::MacroInfo *> definitionsOf(llvm::StringRef Name);
  void addWordsOfMacros(Words &Found);
  std::string spellingOf(clang::SourceRange Text) const;
  /// With the words of the macros in it.
  Words wordsOf(clang::SourceRange Text);

  Places Where;
  clang::Preprocessor &PP;
  const Choices &Made;
  bool HadErrors;
  std::optional<UntakenWords> Untaken;
};

} // namespace cudamem

#endif
