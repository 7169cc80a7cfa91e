#include "analysis/frontend/Compilation.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace cudamem {
namespace {

/// Notes whether each header that the main file includes can be included again
/// to no effect.
class GuardWatcher : public PPCallbacks {
public:
  GuardWatcher(Preprocessor &PP, bool &AllGuarded)
      : PP(PP), AllGuarded(AllGuarded) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID Left,
                        SourceLocation) override {
    const SourceManager &Sources = PP.getSourceManager();
    if (Reason == LexedFileChangeReason::ExitFile &&
        File == Sources.getMainFileID())
      if (OptionalFileEntryRef Header = Sources.getFileEntryRefForID(Left))
        AllGuarded &=
            PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*Header);
  }

private:
  Preprocessor &PP;
  bool &AllGuarded;
};

} // namespace

std::optional<std::string> precompile(const ParseInput &Input,
                                      bool NeedsGuards) {
  ParseErrors Errors;
  bool AllGuarded = true;
  auto Buffer = std::make_shared<PCHBuffer>();
  compile(Input, TU_Prefix, Errors, [&](CompilerInstance &Compiler) {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<GuardWatcher>(PP, AllGuarded));
    return std::make_unique<PCHGenerator>(
        PP, Compiler.getModuleCache(), "", "", Buffer,
        Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false);
  });
  if (!Buffer->IsComplete || !Errors.all().empty() ||
      (NeedsGuards && !AllGuarded))
    return std::nullopt;
  return std::string(Buffer->Data.data(), Buffer->Data.size());
}

} // namespace cudamem
