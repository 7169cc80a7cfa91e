#include "analysis/frontend/TargetUses.h"

#include "analysis/frontend/Tokens.h"
#include "files/Paths.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace cudamem {
namespace {

/// The compiler's macros, and those by which libraries pass them on.
bool givesTarget(StringRef Name) {
  if (Name.starts_with("__CUDA_ARCH_"))
    return Name != "__CUDA_ARCH_LIST__";
  return llvm::is_contained<StringRef>(
      {"NV_IF_TARGET", "NV_IF_ELSE_TARGET", "NV_DISPATCH_TARGET",
       "CUB_PTX_ARCH", "_CCCL_PTX_ARCH", "CUB_IS_HOST_CODE",
       "CUB_IS_DEVICE_CODE", "THRUST_IS_HOST_CODE", "THRUST_IS_DEVICE_CODE",
       "KOKKOS_IF_ON_HOST", "KOKKOS_IF_ON_DEVICE"},
      Name);
}

class TargetWatcher : public PPCallbacks {
public:
  TargetWatcher(Preprocessor &PP, ArrayRef<std::string> Earlier,
                TargetUses &Found)
      : PP(PP), Sources(PP.getSourceManager()), Found(Found) {
    Derived.insert_range(Earlier);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (!isUse(Name))
      return;
    if (PP.isParsingIfOrElifDirective())
      ConditionUsesTarget = true;
    else
      addSpan(Name.getLocation(), Name.getLocation());
  }
  void Defined(const Token &Name, const MacroDefinition &,
               SourceRange) override {
    ConditionUsesTarget |= isUse(Name);
  }
  void If(SourceLocation, SourceRange, ConditionValueKind) override {
    Open.push_back(std::exchange(ConditionUsesTarget, false));
  }
  void Ifdef(SourceLocation, const Token &Name,
             const MacroDefinition &) override {
    Open.push_back(isUse(Name));
  }
  void Ifndef(SourceLocation, const Token &Name,
              const MacroDefinition &) override {
    Open.push_back(isUse(Name));
  }
  void Elif(SourceLocation, SourceRange, ConditionValueKind,
            SourceLocation) override {
    if (std::exchange(ConditionUsesTarget, false) && !Open.empty())
      Open.back() = true;
  }
  void Endif(SourceLocation End, SourceLocation If) override {
    if (Open.empty() || !Open.pop_back_val())
      return;
    addSpan(If, End);
    const char *Begin = Sources.getCharacterData(If);
    std::string Text(Begin, Sources.getCharacterData(End));
    std::vector<StringRef> Words = tokenize(Text);
    for (auto [Directive, Name] : llvm::zip(Words, llvm::drop_begin(Words)))
      if ((Directive == "define" || Directive == "undef") &&
          Derived.insert(Name).second)
        Found.Macros.push_back(Name.str());
  }

private:
  bool isUse(const Token &Name) const {
    const IdentifierInfo *Word = Name.getIdentifierInfo();
    return Word &&
           (givesTarget(Word->getName()) ||
            Derived.contains(Word->getName())) &&
           !Sources.isInSystemHeader(Name.getLocation());
  }

  void addSpan(SourceLocation First, SourceLocation Last) {
    FileID File = Sources.getFileID(Sources.getExpansionLoc(First));
    if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File)) {
      std::string &Path = Paths[File];
      if (Path.empty())
        Path = realPath(Entry->getName());
      Found.Spans.push_back({Path, Sources.getExpansionLineNumber(First), 0,
                             Sources.getExpansionLineNumber(Last)});
    }
  }

  Preprocessor &PP;
  const SourceManager &Sources;
  TargetUses &Found;
  llvm::StringSet<> Derived;
  llvm::DenseMap<FileID, std::string> Paths;
  /// For each `#if` that has not ended, whether it tests the target.
  SmallVector<bool> Open;
  bool ConditionUsesTarget = false;
};

} // namespace

bool TargetUses::touch(const Place &Text) const {
  return llvm::any_of(Spans, [&](const Place &Span) {
    return Span.Line <= Text.EndLine && Text.Line <= Span.EndLine &&
           Span.File == Text.File;
  });
}

void recordTargetUses(Preprocessor &PP, ArrayRef<std::string> Earlier,
                      TargetUses &Found) {
  PP.addPPCallbacks(std::make_unique<TargetWatcher>(PP, Earlier, Found));
}

} // namespace cudamem
