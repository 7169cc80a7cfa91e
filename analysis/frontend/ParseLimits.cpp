#include "analysis/frontend/ParseLimits.h"

#include "clang/Lex/MacroArgs.h"

using namespace clang;

namespace cudamem {

namespace {

// Each is far above what the toolkit's libraries need, and a few seconds' work.
constexpr unsigned MaxMacroExpansions = 20'000'000;
constexpr unsigned MaxIncludes = 200'000;
constexpr unsigned MaxNesting = 50'000;
constexpr unsigned MaxRequotedBytes = 65'536;

/// Clang takes quadratic time to put a string in quotes again.
unsigned requotedBytes(const MacroInfo *Macro, const MacroArgs *Arguments) {
  unsigned Bytes = 0;
  if (!Macro || !Arguments || Macro->tokens_empty())
    return Bytes;
  for (auto [Before, Next] :
       llvm::zip(Macro->tokens(), llvm::drop_begin(Macro->tokens()))) {
    int Index = Before.is(tok::hash)
                    ? Macro->getParameterNum(Next.getIdentifierInfo())
                    : -1;
    if (Index < 0)
      continue;
    for (const Token *Given = Arguments->getUnexpArgument(Index);
         Given->isNot(tok::eof); ++Given)
      Bytes += tok::isStringLiteral(Given->getKind()) ? Given->getLength() : 0;
  }
  return Bytes;
}

/// Bounds the depth of the syntax tree from the tokens alone, before Clang
/// recurses through it: each operator or keyword of a statement may add a
/// level.
class Nesting {
public:
  unsigned depthAfter(const Token &Next) {
    bool StartsItem = Previous == tok::comma ||
                      (Next.isNot(tok::kw_else) &&
                       (Previous == tok::semi || Previous == tok::r_brace));
    if (StartsItem)
      Depth = Outer.empty() ? 0 : Outer.back();
    Previous = Next.getKind();
    Depth += Next.isNot(tok::identifier) && !Next.isLiteral();
    if (Next.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
      Outer.push_back(Depth);
    else if (Next.isOneOf(tok::r_paren, tok::r_square, tok::r_brace) &&
             !Outer.empty())
      Depth = Outer.pop_back_val();
    return Depth;
  }

private:
  unsigned Depth = 0;
  /// The depth at each open bracket.
  llvm::SmallVector<unsigned> Outer;
  tok::TokenKind Previous = tok::semi;
};

class LimitWatcher : public PPCallbacks {
public:
  explicit LimitWatcher(Preprocessor &PP) : PP(PP) {}

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *Arguments) override {
    check(++Expansions, MaxMacroExpansions, "macro expansions", Name);
    check(requotedBytes(Macro.getMacroInfo(), Arguments), MaxRequotedBytes,
          "bytes of strings under a macro's #", Name);
    if (IsOver && Macro.getMacroInfo())
      PP.appendMacroDirective(Name.getIdentifierInfo(),
                              new (PP.getPreprocessorAllocator())
                                  UndefMacroDirective(Name.getLocation()));
  }

  void InclusionDirective(SourceLocation, const Token &Directive, StringRef,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    check(++Includes, MaxIncludes, "includes", Directive);
    if (IsOver && File)
      PP.getHeaderSearchInfo().MarkFileIncludeOnce(*File);
  }

  /// These crash or hang Clang on purpose, or print its state.
  void PragmaDebug(SourceLocation Where, StringRef) override {
    Token At;
    At.startToken();
    At.setLocation(Where);
    check(1, 0, "uses of '#pragma clang __debug'", At);
  }

  void lexed(const Token &Next) {
    check(Levels.depthAfter(Next), MaxNesting, "nested operators and branches",
          Next);
    if (!IsOver)
      return;
    // The parser is about to get this very token, and no other hook stops it.
    SourceLocation Where = Next.getLocation();
    auto &End = const_cast<Token &>(Next);
    End.startToken();
    End.setKind(tok::eof);
    End.setLocation(Where);
  }

private:
  void check(unsigned Count, unsigned Limit, StringRef What, const Token &At) {
    if (Count > Limit && !std::exchange(IsOver, true))
      reportLimit(PP.getDiagnostics(), At.getLocation(), Limit, What);
  }

  Preprocessor &PP;
  Nesting Levels;
  unsigned Expansions = 0, Includes = 0;
  bool IsOver = false;
};

} // namespace

std::function<void(const Token &)> enforceParseLimits(Preprocessor &PP) {
  auto Watcher = std::make_unique<LimitWatcher>(PP);
  LimitWatcher &Limits = *Watcher;
  PP.addPPCallbacks(std::move(Watcher));
  return [&Limits](const Token &Next) { Limits.lexed(Next); };
}

void reportLimit(DiagnosticsEngine &Diagnostics, SourceLocation Where,
                 unsigned Limit, StringRef What) {
  Diagnostics.Report(Where,
                     Diagnostics.getCustomDiagID(DiagnosticsEngine::Fatal,
                                                 "over the limit of %0 %1"))
      << Limit << What;
}

} // namespace cudamem
