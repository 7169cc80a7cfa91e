#include "analysis/frontend/Choices.h"

#include "analysis/frontend/Tokens.h"
#include "files/Paths.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
namespace json = llvm::json;

namespace cudamem {
namespace {

/// The expression that a directive such as `ifndef X` tests.
std::string conditionOf(ArrayRef<StringRef> Directive) {
  std::string Text;
  for (auto [Before, Word] : llvm::zip(Directive, Directive.drop_front())) {
    if (!Text.empty() && Before.end() != Word.begin())
      Text += ' ';
    Text += Word;
  }
  if (Directive.front().ends_with("ndef"))
    return "!defined(" + Text + ")";
  return Directive.front().ends_with("def") ? "defined(" + Text + ")" : Text;
}

std::string negationOf(StringRef Condition) {
  if (Condition.starts_with("!") && !Condition.contains(' '))
    return Condition.drop_front().str();
  return ("!(" + Condition + ")").str();
}

/// JSON holds only UTF-8, and no rule reads other bytes.
std::string asUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

/// Finds a kernel's body. A prototype has none, nor has a macro that only
/// stands for the keyword or hides it.
class KernelFinder {
public:
  explicit KernelFinder(Preprocessor &PP) : PP(PP) {}

  bool isIn(StringRef Text) {
    std::string Terminated = Text.str();
    return llvm::any_of(tokenize(Terminated), [&](StringRef Word) {
      Expanded.clear();
      return startsBody(Word);
    });
  }

private:
  bool startsBody(StringRef Word) {
    if (InSignature && Word == "{")
      return true;
    InSignature = Word == "__global__" ||
                  (InSignature && Word != ";" && Word != "define");
    if (!isAsciiIdentifierStart(Word.front()) ||
        Expanded.size() == MaxExpansions)
      return false;
    const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Word));
    return Macro && Macro->getDefinitionLoc().isValid() &&
           !PP.getSourceManager().isInSystemHeader(Macro->getDefinitionLoc()) &&
           Expanded.insert(Macro).second &&
           llvm::any_of(Macro->tokens(), [&](const Token &Part) {
             return startsBody(PP.getSpelling(Part));
           });
  }

  /// For each word of the text, which keeps the search linear.
  static constexpr size_t MaxExpansions = 16;

  Preprocessor &PP;
  llvm::SmallPtrSet<const MacroInfo *, MaxExpansions> Expanded;
  bool InSignature = false;
};

class ChoiceWatcher : public PPCallbacks {
public:
  ChoiceWatcher(Preprocessor &PP, Choices &Made)
      : PP(PP), Sources(PP.getSourceManager()), Made(Made) {}

  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &Macro) override {
    tested(Name, Macro);
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &Macro) override {
    tested(Name, Macro);
  }
  void Defined(const Token &Name, const MacroDefinition &Macro,
               SourceRange) override {
    tested(Name, Macro);
  }
  void Endif(SourceLocation, SourceLocation If) override { LatestIf = If; }

  void SourceRangeSkipped(SourceRange Range, SourceLocation) override {
    SourceLocation Start = Range.getBegin();
    OptionalFileEntryRef File =
        Sources.getFileEntryRefForID(Sources.getFileID(Start));
    if (!File || Sources.isInSystemHeader(Start))
      return;
    const char *Begin = Sources.getCharacterData(Start);
    StringRef Text(Begin, Sources.getCharacterData(Range.getEnd()) - Begin);
    std::vector<StringRef> Opening = directiveAt(Start.getLocWithOffset(1));
    if (Opening.empty() || isIncludeGuard(Opening, *File, Range))
      return;
    // A skipped `#else` runs to its `#endif`, which has just been read.
    std::string Condition = Opening.front() == "else"
                                ? negationOf(conditionOf(directiveAt(LatestIf)))
                                : conditionOf(Opening);
    if ((Condition == "0" || Condition == "!(1)") &&
        !hasTokens(Text, {"#", "elif"}))
      return;
    Made.Untaken.push_back(
        {realPath(File->getName()), Sources.getSpellingLineNumber(Start),
         Sources.getSpellingLineNumber(Range.getEnd()), asUtf8(Condition),
         asUtf8(Text), KernelFinder(PP).isIn(Text)});
  }

private:
  std::vector<StringRef> directiveAt(SourceLocation Name) const {
    auto [File, Offset] = Sources.getDecomposedLoc(Name);
    return tokenizeLine(Sources.getBufferData(File).drop_front(Offset));
  }

  void tested(const Token &Name, const MacroDefinition &Macro) {
    const IdentifierInfo *Word = Name.getIdentifierInfo();
    if (!Macro && Word && !Sources.isInSystemHeader(Name.getLocation()))
      Made.UnsetMacros.push_back(Word->getName().str());
  }

  /// Whether the branch is left out because it has been read before.
  bool isIncludeGuard(ArrayRef<StringRef> Directive, FileEntryRef File,
                      SourceRange Branch) const {
    return llvm::any_of(Directive, [&](StringRef Word) {
      const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Word));
      if (!Macro)
        return false;
      auto [Home, Offset] = Sources.getDecomposedLoc(Macro->getDefinitionLoc());
      return Sources.getFileEntryRefForID(Home) == File &&
             Offset > Sources.getFileOffset(Branch.getBegin()) &&
             Offset < Sources.getFileOffset(Branch.getEnd());
    });
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  Choices &Made;
  /// The `#if` of the latest `#endif`.
  SourceLocation LatestIf;
};

} // namespace

void recordChoices(Preprocessor &PP, Choices &Made) {
  PP.addPPCallbacks(std::make_unique<ChoiceWatcher>(PP, Made));
}

static json::Value toJSON(const UntakenBranch &Branch) {
  // A path need not be UTF-8.
  return json::Object{{"file", llvm::toHex(Branch.File)},
                      {"line", Branch.Line},
                      {"end", Branch.EndLine},
                      {"condition", Branch.Condition},
                      {"text", Branch.Text},
                      {"kernel", Branch.HasKernel}};
}

static bool fromJSON(const json::Value &In, UntakenBranch &Branch,
                     json::Path At) {
  json::ObjectMapper Fields(In, At);
  std::string File;
  return Fields && Fields.map("file", File) &&
         llvm::tryGetFromHex(File, Branch.File) &&
         Fields.map("line", Branch.Line) && Fields.map("end", Branch.EndLine) &&
         Fields.map("condition", Branch.Condition) &&
         Fields.map("text", Branch.Text) &&
         Fields.map("kernel", Branch.HasKernel);
}

void Choices::add(const Choices &Later) {
  llvm::append_range(Untaken, Later.Untaken);
  llvm::append_range(UnsetMacros, Later.UnsetMacros);
  llvm::append_range(Target.Spans, Later.Target.Spans);
  llvm::append_range(Target.Macros, Later.Target.Macros);
  HostViewDiffers = Later.HostViewDiffers;
}

json::Value toJSON(const Choices &Made) {
  std::vector<UntakenBranch> Spans;
  Spans.reserve(Made.Target.Spans.size());
  for (const Place &Span : Made.Target.Spans)
    Spans.push_back({Span.File, Span.Line, Span.EndLine});
  return json::Object{{"untaken", Made.Untaken},
                      {"unset", Made.UnsetMacros},
                      {"hostViewDiffers", Made.HostViewDiffers},
                      {"targetSpans", Spans},
                      {"targetMacros", Made.Target.Macros}};
}

bool fromJSON(const json::Value &In, Choices &Made, json::Path At) {
  json::ObjectMapper Fields(In, At);
  std::vector<UntakenBranch> Spans;
  bool IsWhole = Fields && Fields.map("untaken", Made.Untaken) &&
                 Fields.map("hostViewDiffers", Made.HostViewDiffers) &&
                 Fields.map("unset", Made.UnsetMacros) &&
                 Fields.map("targetSpans", Spans) &&
                 Fields.map("targetMacros", Made.Target.Macros);
  for (const UntakenBranch &Span : Spans)
    Made.Target.Spans.push_back({Span.File, Span.Line, 0, Span.EndLine});
  return IsWhole;
}

} // namespace cudamem
