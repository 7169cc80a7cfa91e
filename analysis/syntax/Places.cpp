#include "analysis/syntax/Places.h"

#include "files/Paths.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudamem {

CharSourceRange Places::exactRange(SourceRange Tokens) const {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens),
                                  Sources, AST.getLangOpts());
}

bool Places::isSpelledOut(SourceRange Tokens) const {
  return exactRange(Tokens).isValid();
}

StringRef Places::textOf(SourceRange Tokens) const {
  CharSourceRange Range = exactRange(Tokens);
  return Range.isValid()
             ? Lexer::getSourceText(Range, Sources, AST.getLangOpts())
             : "";
}

std::string Places::pathOf(FileID File) {
  auto [Entry, IsNew] = Paths.try_emplace(File);
  OptionalFileEntryRef Stored = Sources.getFileEntryRefForID(File);
  if (IsNew && Stored)
    Entry->second = realPath(Stored->getName());
  return Entry->second;
}

Place Places::of(SourceRange Tokens) {
  if (Tokens.getBegin().isInvalid())
    return {pathOf(Sources.getMainFileID())};
  auto [Entry, IsNew] = Known.try_emplace(Tokens);
  if (!IsNew)
    return Entry->second;
  CharSourceRange Range = exactRange(Tokens);
  if (Range.isInvalid())
    Range = Lexer::getAsCharRange(Sources.getExpansionRange(Tokens), Sources,
                                  AST.getLangOpts());
  auto [File, Begin] = Sources.getDecomposedExpansionLoc(
      Range.isValid() ? Range.getBegin() : Tokens.getBegin());
  auto [EndFile, End] = Sources.getDecomposedLoc(Range.getEnd());
  if (EndFile != File || End < Begin)
    End = Begin;
  return Entry->second = {pathOf(File), Sources.getLineNumber(File, Begin),
                          Sources.getColumnNumber(File, Begin),
                          Sources.getLineNumber(File, End),
                          Sources.getColumnNumber(File, End)};
}

void Places::link(const ASTContext &Other) {
  Linked.push_back(std::make_unique<Places>(Other));
}

Places &Places::beside(const Stmt *S) {
  if (Linked.empty())
    return *this;
  auto [Entry, IsNew] = Owners.try_emplace(S, this);
  // A statement does not know its AST, but lies in that one's memory.
  if (IsNew && !AST.getAllocator().identifyObject(S))
    for (Places &Each : llvm::make_pointee_range(Linked))
      if (Each.AST.getAllocator().identifyObject(S))
        return *(Entry->second = &Each);
  return *Entry->second;
}

Places &Places::beside(const Decl *D) {
  for (Places &Each : llvm::make_pointee_range(Linked))
    if (&Each.AST == &D->getASTContext())
      return Each;
  return *this;
}

std::vector<std::string> Places::filesMet() const {
  auto All = llvm::make_second_range(Paths);
  return {All.begin(), All.end()};
}

std::vector<std::string> Places::libraryFilesMet() const {
  std::vector<std::string> Files;
  for (const auto &[File, Path] : Paths)
    if (isInLibrary(Sources.getLocForStartOfFile(File)))
      Files.push_back(Path);
  return Files;
}

Place Places::around(SourceRange Tokens) {
  SourceRange Text = Sources.getExpansionRange(Tokens).getAsRange();
  bool IsUsers = Text.isValid() && !isInLibrary(Text.getBegin()) &&
                 !Sources.getFilename(Text.getBegin()).empty();
  return of(IsUsers ? Text : SourceRange());
}

} // namespace cudamem
