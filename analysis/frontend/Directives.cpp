#include "analysis/frontend/Directives.h"

#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Lexer.h"

using llvm::StringRef;
namespace scan = clang::dependency_directives_scan;

namespace cudamem {
namespace {

/// Reads `<name>` or `"name"`.
std::optional<Include> includeOf(StringRef Spelling) {
  bool IsAngled = Spelling.consume_front("<");
  if ((IsAngled || Spelling.consume_front("\"")) &&
      Spelling.consume_back(IsAngled ? ">" : "\""))
    return Include{Spelling.str(), IsAngled};
  return std::nullopt;
}

} // namespace

std::vector<Include> scanIncludes(StringRef Text) {
  llvm::SmallVector<scan::Token> Tokens;
  llvm::SmallVector<scan::Directive> Directives;
  std::vector<Include> Includes;
  if (clang::scanSourceForDependencyDirectives(Text, Tokens, Directives))
    return Includes;
  for (const scan::Directive &D : Directives) {
    if (D.Kind != scan::pp_include || D.Tokens.size() < 3)
      continue;
    if (auto Literal =
            includeOf(Text.substr(D.Tokens[2].Offset, D.Tokens[2].Length)))
      Includes.push_back(*Literal);
  }
  return Includes;
}

IncludeBlock findIncludeBlock(StringRef Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.LineComment = true;
  clang::Lexer Lexer({}, Language, Text.begin(), Text.begin(), Text.end());
  clang::Token Token;
  auto Next = [&] {
    Lexer.LexFromRawLexer(Token);
    return Token.isNot(clang::tok::eof) && !Token.isAtStartOfLine();
  };
  auto Spelling = [&] {
    return StringRef(Lexer.getBufferLocation() - Token.getLength(),
                     Token.getLength());
  };

  IncludeBlock Block, SoFar{.Shared = ""};
  int Depth = 0;
  StringRef PossibleGuard;
  bool HasNewInclude = false, IsLeading = true;
  Next();
  while (Token.is(clang::tok::hash)) {
    StringRef First = Spelling(), Last = First, Name;
    while (Next()) {
      Last = Spelling();
      Name = Name.empty() ? Last : Name;
    }
    StringRef Line(First.begin(), Last.end() - First.begin());
    bool Opens = Name.starts_with("if"), Includes = Name == "include";
    Depth += Opens - (Name == "endif");
    // The file's own include guard stays open, and Clang carries that over.
    if (Depth == 1 && Name == "define" && Last == PossibleGuard)
      Depth = 0;
    PossibleGuard = Name == "ifndef" && SoFar.Shared == "" ? Last : "";
    HasNewInclude |= Includes;
    bool IsOnce = Name == "pragma" && Last == "once";
    std::optional<Include> Literal =
        Includes ? includeOf(Line.substr(Name.end() - Line.begin()).ltrim())
                 : std::nullopt;
    IsLeading &= Literal || IsOnce;
    if (IsLeading && Literal)
      SoFar.Leading.push_back(*Literal);
    SoFar.DependsOnFolder |=
        Line.contains('"') || (Includes && !Line.contains('<'));
    // Other directives, such as `#line` and `#pragma pack`, leave state behind
    // that a precompiled header does not carry into the file.
    if (Name == "define" || Name == "undef" || IsOnce)
      SoFar.Shared.reset();
    else if (!Opens && !Includes && !Name.starts_with("el") &&
             Name != "endif" && Depth == 0)
      break;
    if (SoFar.Shared)
      *SoFar.Shared += (Line + "\n").str();
    if (Depth == 0 && std::exchange(HasNewInclude, false)) {
      SoFar.Bytes = Last.end() - Text.begin();
      Block = SoFar;
    }
  }
  return Block;
}

} // namespace cudamem
