#include "analysis/frontend/Compilation.h"
#include "analysis/frontend/HostView.h"
#include "analysis/frontend/Layer.h"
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

class LayerWriter : public PCHGenerator {
public:
  LayerWriter(CompilerInstance &Compiler, const ParseErrors &Errors,
              const ParseInput &Input, llvm::SmallVector<char, 0> &Layer)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
                     "", std::make_shared<PCHBuffer>(),
                     Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false),
        Compiler(Compiler), Errors(Errors), Input(Input), Layer(Layer),
        All(choicesOf(Input.Start.Layers)) {
    recordChoices(Compiler.getPreprocessor(), Made);
    recordTargetUses(Compiler.getPreprocessor(), All.Target.Macros,
                     Made.Target);
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    if (!Errors.all().empty())
      return;
    PCHGenerator::HandleTranslationUnit(AST);
    if (!hasEmittedPCH())
      return;
    Layer = std::move(getPCH());
    if (Input.IsLinked && !Input.Setup.IsForHost) {
      AST.setTraversalScope(userDeclarations(Compiler, Input.Start.Layers));
      All.add(Made);
      Made.HostViewDiffers = hostViewDiffers(AST, All);
    }
    completeLayer(Layer, getWriter(), AST, Made);
  }

private:
  CompilerInstance &Compiler;
  const ParseErrors &Errors;
  const ParseInput &Input;
  llvm::SmallVector<char, 0> &Layer;
  /// Those of this layer, and of all.
  Choices Made, All;
};

} // namespace

llvm::SmallVector<char, 0> precompile(const ParseInput &Input,
                                      bool NeedsGuards) {
  ParseErrors Errors;
  bool AllGuarded = true;
  llvm::SmallVector<char, 0> Layer;
  Compilation Run(Input, TU_Prefix, Errors, [&](CompilerInstance &Compiler) {
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<GuardWatcher>(PP, AllGuarded));
    return std::make_unique<LayerWriter>(Compiler, Errors, Input, Layer);
  });
  if (NeedsGuards && !AllGuarded)
    Layer.clear();
  return Layer;
}

} // namespace cudamem
