#include "analysis/frontend/Tokens.h"

#include "clang/Lex/Lexer.h"

using llvm::StringRef;

namespace cudamem {
namespace {

std::vector<StringRef> lex(StringRef Text, bool OneLine) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  clang::Lexer Lexer({}, Language, Text.begin(), Text.begin(), Text.end());
  std::vector<StringRef> All;
  for (clang::Token Token;
       Lexer.LexFromRawLexer(Token), Token.isNot(clang::tok::eof);) {
    if (OneLine && !All.empty() && Token.isAtStartOfLine())
      break;
    All.emplace_back(Lexer.getBufferLocation() - Token.getLength(),
                     Token.getLength());
  }
  return All;
}

} // namespace

std::vector<StringRef> tokenize(StringRef Text) {
  return lex(Text, /*OneLine=*/false);
}

std::vector<StringRef> tokenizeLine(StringRef Text) {
  return lex(Text, /*OneLine=*/true);
}

bool hasTokens(StringRef Text, llvm::ArrayRef<StringRef> Words) {
  // Most texts fail this cheaper test.
  if (!llvm::all_of(Words, [&](StringRef Word) { return Text.contains(Word); }))
    return false;
  std::string Terminated = Text.str();
  std::vector<StringRef> All = tokenize(Terminated);
  return !std::ranges::search(All, Words).empty();
}

} // namespace cudamem
