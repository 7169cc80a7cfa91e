#include "analysis/frontend/OtherBuilds.h"

#include "analysis/frontend/Directives.h"
#include "analysis/frontend/Tokens.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudamem {
namespace {

bool isName(StringRef Word) {
  return isAsciiIdentifierStart(Word.front(), /*AllowDollar=*/true);
}

/// Whether \p Text has an `#include`, or a condition other than `#if 0`.
bool choosesText(const std::string &Text) {
  std::vector<StringRef> All = tokenize(Text);
  for (size_t I = 0; I + 2 < All.size(); ++I)
    if (StringRef Name = All[I + 1];
        All[I] == "#" && (Name == "include" || Name.starts_with("elif") ||
                          (Name.starts_with("if") && All[I + 2] != "0")))
      return true;
  return false;
}

bool includesHeader(StringRef Text, StringRef Header) {
  using llvm::sys::path::filename;
  return llvm::any_of(scanIncludes(Text), [&](const Include &Line) {
    return filename(Line.Name) == filename(Header);
  });
}

} // namespace

const OtherBuilds::UntakenWords &OtherBuilds::untaken() {
  if (Untaken)
    return *Untaken;
  Untaken.emplace();
  for (const UntakenBranch &Branch : Made.Untaken) {
    std::vector<StringRef> All = tokenize(Branch.Text);
    Untaken->All.insert_range(All);
    for (size_t I = 0; I + 2 < All.size(); ++I) {
      if (All[I] != "#")
        continue;
      Untaken->IncludesOwnHeader |=
          All[I + 1] == "include" && All[I + 2] != "<";
      if (All[I + 1] == "define" || All[I + 1] == "undef")
        llvm::append_range(
            Untaken->Macros[All[I + 2]],
            llvm::drop_begin(tokenizeLine(
                StringRef(Branch.Text)
                    .drop_front(All[I + 2].begin() - Branch.Text.data()))));
    }
  }
  addWordsOfMacros(Untaken->All);
  return *Untaken;
}

std::vector<const MacroInfo *> OtherBuilds::definitionsOf(StringRef Name) {
  std::vector<const MacroInfo *> All;
  const SourceManager &Sources = PP.getSourceManager();
  for (const MacroDirective *Directive =
           PP.getLocalMacroDirectiveHistory(PP.getIdentifierInfo(Name));
       Directive; Directive = Directive->getPrevious())
    if (const auto *Define = dyn_cast<DefMacroDirective>(Directive))
      // Flags and the target define theirs in no file.
      if (SourceLocation At = Define->getInfo()->getDefinitionLoc();
          At.isValid() &&
          (!Where.isInLibrary(At) || Sources.getFilename(At).empty()))
        All.push_back(Define->getInfo());
  return All;
}

void OtherBuilds::addWordsOfMacros(Words &Found) {
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (const MacroInfo *Macro : definitionsOf(Found[Next]))
      for (const Token &Part : Macro->tokens())
        if (const IdentifierInfo *Word = Part.getIdentifierInfo())
          Found.insert(Word->getName());
}

std::string OtherBuilds::spellingOf(SourceRange Text) const {
  return Where
      .textOf(PP.getSourceManager().getExpansionRange(Text).getAsRange())
      .str();
}

OtherBuilds::Words OtherBuilds::wordsOf(SourceRange Text) {
  std::string Terminated = spellingOf(Text);
  Words Found;
  for (StringRef Word : tokenize(Terminated))
    if (isName(Word))
      Found.insert(PP.getIdentifierInfo(Word)->getName());
  addWordsOfMacros(Found);
  return Found;
}

bool OtherBuilds::changeCode(SourceRange Text) {
  return choosesText(spellingOf(Text)) ||
         llvm::any_of(wordsOf(Text), [&](StringRef Word) {
           return llvm::any_of(untaken().Macros.lookup(Word), isName);
         });
}

bool OtherBuilds::changeValues(SourceRange Text, FileID User) {
  return changeCode(Text) || llvm::any_of(wordsOf(Text), [&](StringRef Word) {
           return untaken().Macros.contains(Word) ||
                  llvm::is_contained(Made.UnsetMacros, Word) ||
                  llvm::any_of(definitionsOf(Word), [&](const MacroInfo *M) {
                    return replace(M->getDefinitionLoc(), User);
                  });
         });
}

bool OtherBuilds::replace(SourceLocation Definition, FileID User) {
  const SourceManager &Sources = PP.getSourceManager();
  std::string Home = Where.pathOf(Sources.getFileID(Definition));
  if (Home == Where.pathOf(User))
    return false;
  return Home.empty() || untaken().IncludesOwnHeader ||
         (User != Sources.getMainFileID() &&
          !includesHeader(Sources.getBufferData(User), Home));
}

bool OtherBuilds::mention(StringRef Name) {
  return untaken().All.contains(Name);
}

} // namespace cudamem
