#include "analysis/frontend/TemplateKeyword.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace cudamem {
namespace {

/// Whether the text goes on like `name<A, 4>(`, in a way that no comparison
/// does. `f(s.a < b, c > (d))` has spaces.
bool startsTemplateCall(const char *Text) {
  const char *Open = Text;
  while (isAsciiIdentifierContinue(*Open))
    ++Open;
  if (Open == Text || *Open != '<' ||
      StringRef(Text, Open - Text) == "operator")
    return false;
  const char *Close = Open + 1;
  while (isAsciiIdentifierContinue(*Close) || isWhitespace(*Close) ||
         *Close == ',' || *Close == ':')
    ++Close;
  return Close[0] == '>' && Close[1] == '(' && !isWhitespace(Close[-1]);
}

} // namespace

void supplyTemplateKeyword(Sema &Actions, const Token &Read) {
  if (!Read.isOneOf(tok::coloncolon, tok::period, tok::arrow))
    return;
  // The methods of a class are read before the parser enters them.
  if (!Actions.CurContext || !(Actions.CurContext->isDependentContext() ||
                               Actions.CurContext->isRecord()))
    return;
  const SourceManager &Sources = Actions.getSourceManager();
  SourceLocation Where = Read.getLocation();
  if (!Where.isFileID() ||
      !startsTemplateCall(Sources.getCharacterData(Where) + Read.getLength()) ||
      Sources.isInSystemHeader(Where))
    return;
  Preprocessor &PP = Actions.getPreprocessor();
  Token Keyword;
  Keyword.startToken();
  Keyword.setKind(tok::kw_template);
  Keyword.setIdentifierInfo(PP.getIdentifierInfo("template"));
  Keyword.setLocation(Where);
  PP.EnterTokenStream(ArrayRef(Keyword).copy(PP.getPreprocessorAllocator()),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

} // namespace cudamem
