#include "tool/engine/FunctionScan.h"

#include "analysis/frontend/Tokens.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/STLExtras.h"
#include <cstring>

namespace cudamem {

using llvm::ArrayRef;
using llvm::StringRef;

namespace {

bool isName(StringRef Token) {
  return clang::isAsciiIdentifierStart(Token.front());
}

/// Without directives. A later branch of a conditional is left out too when an
/// earlier one has braces that do not match, as each then opens the same block.
std::vector<StringRef> codeTokens(StringRef Text) {
  std::vector<StringRef> Code;
  struct Conditional {
    int DepthAtStart;
    bool IsSkipping = false;
  };
  std::vector<Conditional> Open;
  int Depth = 0;
  const char *DirectiveEnd = nullptr;
  for (StringRef Token : tokenize(Text)) {
    if (Token.begin() < DirectiveEnd)
      continue;
    if (Token == "#") {
      std::vector<StringRef> Line =
          tokenizeLine(Text.drop_front(Token.begin() - Text.begin()));
      DirectiveEnd = Line.back().end();
      StringRef Name = Line.size() > 1 ? Line[1] : "";
      if (Name.starts_with("if"))
        Open.push_back({Depth});
      else if (Name.starts_with("el") && !Open.empty())
        Open.back().IsSkipping |= Depth != Open.back().DepthAtStart;
      else if (Name == "endif" && !Open.empty())
        Open.pop_back();
    } else if (llvm::none_of(Open, std::mem_fn(&Conditional::IsSkipping))) {
      Depth += (Token == "{") - (Token == "}");
      Code.push_back(Token);
    }
  }
  return Code;
}

/// Up to the token that closes the first, or to the end.
ArrayRef<StringRef> enclosed(ArrayRef<StringRef> From, StringRef Closer) {
  int Depth = 0;
  for (auto [Index, Token] : llvm::enumerate(From)) {
    Depth += (Token == From.front()) - (Token == Closer);
    if (!Depth)
      return From.take_front(Index + 1);
  }
  return From;
}

ArrayRef<StringRef> withoutTemplateArguments(ArrayRef<StringRef> Head) {
  for (int Depth = 0;
       !Head.empty() && (Depth > 0 || Head.back().ends_with(">"));
       Head = Head.drop_back())
    Depth += int(Head.back().count('>')) - int(Head.back().count('<'));
  return Head;
}

/// The function whose name \p Head ends in.
std::optional<FunctionName> nameAtEnd(ArrayRef<StringRef> Head,
                                      const FunctionName &Around) {
  ArrayRef<StringRef> Last = Head.take_back(3);
  if (const auto *Operator = llvm::find(Last, "operator");
      Operator != Last.end())
    Head = {Head.begin(), Operator + 1};
  Head = withoutTemplateArguments(Head);
  if (Head.empty() || !isName(Head.back()))
    return std::nullopt;
  FunctionName Found{Around.Scope, Head.consume_back().str(), Around.IsMember};
  if (!Head.empty() && Head.back() == "~")
    Head = Head.drop_back();
  if (!Head.empty() && Head.back() == "::")
    if (Head = withoutTemplateArguments(Head.drop_back()); !Head.empty())
      Found = {Head.back().str(), Found.Name, true};
  return Found;
}

/// \p Around holds the scope of \p Code, and whether that is a class.
void scanScope(ArrayRef<StringRef> Code, const FunctionName &Around,
               unsigned Nesting, std::vector<ScannedFunction> &Out) {
  constexpr unsigned MaxNesting = 32;
  std::vector<FunctionName> Names;
  const StringRef *Start = Code.begin(), *Initialisers = nullptr;
  for (const StringRef *At = Start; At != Code.end();) {
    ArrayRef<StringRef> Head(Start, At), Rest(At, Code.end());
    if (*At == "(") {
      if (std::optional<FunctionName> Name = nameAtEnd(Head, Around);
          Name && !Initialisers)
        Names.push_back(std::move(*Name));
      At = enclosed(Rest, ")").end();
      continue;
    }
    if (*At == ":" && !Head.empty() && Head.back() == ")")
      Initialisers = At;
    if (*At != "{" && *At != ";") {
      ++At;
      continue;
    }
    ArrayRef<StringRef> Block =
        *At == "{" ? enclosed(Rest, "}") : Rest.take_front();
    At = Block.end();
    // A member's initialiser in braces comes before a constructor's body.
    if (Initialisers && Block.size() > 1 && Head.back() != ")" &&
        Head.back() != "}")
      continue;
    auto Has = [&](StringRef Word) { return llvm::is_contained(Head, Word); };
    bool IsClass = Names.empty() && (Has("class") || Has("struct"));
    if (Block.size() > 1 && Nesting < MaxNesting &&
        (IsClass || Has("namespace") || (Names.empty() && Has("extern")))) {
      Head = Head.take_until(
          [](StringRef Token) { return Token == ":" || Token == "final"; });
      Head = withoutTemplateArguments(Head);
      FunctionName Inner{Head.empty() || !isName(Head.back())
                             ? Around.Scope
                             : Head.back().str(),
                         "", IsClass};
      scanScope(Block.drop_front(), Inner, Nesting + 1, Out);
    } else if (Block.size() > 1) {
      for (FunctionName &Name : Names)
        Out.push_back(
            {std::move(Name),
             !Around.IsMember && Has("static"),
             {Initialisers ? Initialisers : Block.begin(), Block.end()}});
    }
    Names.clear();
    Start = At;
    Initialisers = nullptr;
  }
}
} // namespace

FunctionScan::FunctionScan(StringRef Text) : Tokens(codeTokens(Text)) {
  scanScope(Tokens, {}, 0, Functions);
}

bool spellsWord(StringRef Text, StringRef Word) {
  auto Continues = [&](size_t At) {
    return At < Text.size() && clang::isAsciiIdentifierContinue(Text[At]);
  };
  // Several times as fast as `StringRef::find`.
  auto Find = [&](size_t From) {
    const void *Hit = memmem(Text.data() + From, Text.size() - From,
                             Word.data(), Word.size());
    return Hit ? size_t(static_cast<const char *>(Hit) - Text.data())
               : StringRef::npos;
  };
  for (size_t At = Find(0); At < Text.size(); At = Find(At + 1))
    if (!Continues(At - 1) && !Continues(At + Word.size()))
      return true;
  return false;
}

} // namespace cudamem
