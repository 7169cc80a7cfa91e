#include "analysis/frontend/Directives.h"

#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Lexer.h"

using llvm::StringRef;
namespace scan = clang::dependency_directives_scan;

namespace cudamem {

std::vector<Include> scanIncludes(StringRef Text) {
  llvm::SmallVector<scan::Token> Tokens;
  llvm::SmallVector<scan::Directive> Directives;
  std::vector<Include> Includes;
  if (clang::scanSourceForDependencyDirectives(Text, Tokens, Directives))
    return Includes;
  for (const scan::Directive &D : Directives) {
    if (D.Kind != scan::pp_include || D.Tokens.size() < 3)
      continue;
    StringRef Name = Text.substr(D.Tokens[2].Offset, D.Tokens[2].Length);
    if (Name.size() > 2 && (Name.front() == '<' || Name.front() == '"'))
      Includes.push_back(
          {Name.drop_front().drop_back().str(), Name.front() == '<'});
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
  bool HasNewInclude = false;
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
    HasNewInclude |= Includes;
    SoFar.DependsOnFolder |=
        Line.contains('"') || (Includes && !Line.contains('<'));
    // Other directives, such as `#line` and `#pragma pack`, leave state behind
    // that a precompiled header does not carry into the file.
    if (Name == "define" || Name == "undef" || Line.ends_with("once"))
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
