#include "analysis/frontend/Compilation.h"

#include "analysis/frontend/Layer.h"
#include "analysis/frontend/MacroViews.h"
#include "analysis/frontend/ParseLimits.h"
#include "analysis/frontend/SourceConsumer.h"
#include "analysis/frontend/TemplateKeyword.h"
#include "clang/Basic/Stack.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/BuryPointer.h"

using namespace clang;

namespace cudamem {
namespace {

std::string inPreludeDir(StringRef Name) {
  return (PreludeDir + "/" + Name).str();
}

/// The name by which later layers refer to one.
std::string layerPath(size_t Index) {
  return inPreludeDir(std::to_string(Index) + ".pch");
}

/// The prelude, and not these arguments, tells the program its target.
std::shared_ptr<CompilerInvocation> makeInvocation(const ParseSetup &Setup) {
  std::string Standard = "-std=gnu++" + std::to_string(Setup.Standard);
  std::vector<const char *> Arguments = {
      "-triple", "nvptx64-nvidia-cuda", "-aux-triple", LLVM_HOST_TRIPLE,
      "-target-cpu", "sm_90", "-target-feature", "+ptx88",
      "-target-sdk-version=12.9", "-x", "cuda", "-fcuda-is-device",
      // Mangles templates as nvcc does.
      "-fclang-abi-compat=17", "-fgpu-rdc", Standard.c_str(),
      // With modules, reading a layer merges the toolkit's invalid
      // redeclarations into std::sin and its kin. nvcc has no modules either.
      "-fno-cxx-modules", "-fgnuc-version=4.2.1", "-fcxx-exceptions",
      "-fexceptions", "-fbracket-depth", "8192", "-fconstexpr-steps=33554432",
      "-fno-spell-checking", "-ftemplate-backtrace-limit=0",
      "-fno-caret-diagnostics", "-nostdsysteminc", "-nobuiltininc",
      "-Wno-everything", "-w", "-fsyntax-only"};
  DiagnosticOptions Options;
  DiagnosticsEngine Quiet(DiagnosticIDs::create(), Options,
                          new IgnoringDiagConsumer);
  auto Invocation = std::make_shared<CompilerInvocation>();
  if (!CompilerInvocation::CreateFromArgs(*Invocation, Arguments, Quiet))
    llvm::reportFatalInternalError("Clang refused the front end's arguments");

  LangOptions &Language = Invocation->getLangOpts();
  Language.GPUAllowDeviceInit = true;
  Language.IsHeaderFile = true;
  Language.DollarIdents = true;
  Language.CharIsSigned = !Setup.UnsignedChar;
  // Clang refuses the flag on the device side, but can build the nodes.
  Language.OpenMP = Setup.OpenMP ? 51 : 0;
  Invocation->getFrontendOpts().SkipFunctionBodies = true;

  HeaderSearchOptions &Search = Invocation->getHeaderSearchOpts();
  for (const std::string &Dir : Setup.QuoteDirs)
    Search.AddPath(Dir, frontend::Quoted, false, true);
  for (const std::string &Dir : Setup.searchDirs())
    if (!llvm::is_contained(Setup.FoundDirs, Dir))
      Search.AddPath(Dir,
                     llvm::is_contained(Setup.UserDirs, Dir) ? frontend::Angled
                                                             : frontend::System,
                     false, true);
  Search.AddPath(PreludeDir, frontend::System, false, true);
  return Invocation;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>
withBuiltInFiles(const ParseInput &Input) {
  auto BuiltIn = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto Add = [&](const std::string &Path, StringRef Bytes) {
    BuiltIn->addFile(Path, 0,
                     llvm::MemoryBuffer::getMemBuffer(
                         Bytes, Path, /*RequiresNullTerminator=*/false));
  };
  for (const PreludeFile &File : preludeFiles())
    Add(inPreludeDir(File.Name), File.Text);
  for (auto [Index, Bytes] : llvm::enumerate(Input.Start.Layers))
    Add(layerPath(Index), precompiledHeaderOf(Bytes));
  auto All =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(&Input.Files);
  All->pushOverlay(BuiltIn);
  return All;
}

class Action : public ASTFrontendAction {
public:
  Action(const ParseInput &Input, TranslationUnitKind Kind, ParseErrors &Errors,
         ConsumerFactory MakeConsumer)
      : Input(Input), Kind(Kind), Errors(Errors), MakeConsumer(MakeConsumer) {}

private:
  TranslationUnitKind getTranslationUnitKind() override { return Kind; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    std::vector<std::unique_ptr<ASTConsumer>> Consumers;
    Consumers.push_back(makeSourceConsumer(Input.Setup, Input.Cancelled));
    Consumers.push_back(MakeConsumer(Compiler));
    return std::make_unique<MultiplexConsumer>(std::move(Consumers));
  }

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    std::string Directives;
    if (Input.Start.Layers.empty())
      Directives = PP.getPredefines() + Input.Setup.BeforePrelude +
                   "#include <Nvcc.cuh>\n";
    if (Input.Start.Layers.size() <= 1)
      Directives += Input.Setup.AfterPrelude;
    PP.setPredefines(Directives);
    // No option puts the user's own folders after the system's.
    for (const std::string &Path : Input.Setup.FoundDirs)
      if (OptionalDirectoryEntryRef Dir =
              PP.getFileManager().getOptionalDirectoryRef(Path))
        PP.getHeaderSearchInfo().AddSystemSearchPath(
            {*Dir, SrcMgr::C_User, /*isFramework=*/false});
    PP.addPPCallbacks(Errors.watchIncludes(PP));
    PP.setTokenWatcher([&Compiler = getCompilerInstance(),
                        Count = enforceParseLimits(PP)](const Token &Next) {
      Count(Next);
      if (Compiler.hasSema())
        supplyTemplateKeyword(Compiler.getSema(), Next);
    });
    keepMacroViewsApart(PP);
    ASTFrontendAction::ExecuteAction();
  }

  const ParseInput &Input;
  TranslationUnitKind Kind;
  ParseErrors &Errors;
  ConsumerFactory MakeConsumer;
};

} // namespace

Compilation::Compilation(const ParseInput &Input, TranslationUnitKind Kind,
                         ParseErrors &Errors, ConsumerFactory MakeConsumer)
    : MayLeak(Input.MayLeak) {
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Input.Setup);
  FrontendOptions &Frontend = Invocation->getFrontendOpts();
  Frontend.Inputs = {FrontendInputFile(Input.Path, Language::CUDA)};
  Frontend.DisableFree = Input.MayLeak;

  PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
  Preprocessing.addRemappedFile(
      Input.Path,
      llvm::MemoryBuffer::getMemBufferCopy(Input.Text, Input.Path).release());
  if (!Input.Start.Layers.empty())
    Preprocessing.ImplicitPCHInclude = layerPath(Input.Start.Layers.size() - 1);
  Preprocessing.PrecompiledPreambleBytes = {Input.Start.SkippedBytes, false};
  // The caller has checked contents, where Clang would check time stamps.
  Preprocessing.DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
  Preprocessing.AllowPCHWithCompilerErrors = true;
  Preprocessing.DisablePragmaDebugCrash = true;
  Preprocessing.WriteCommentListToPCH = false;
  Preprocessing.GeneratePreamble = Kind == TU_Prefix;

  // What loads a whole file's layer then finds its templates instantiated.
  Invocation->getLangOpts().PCHInstantiateTemplates = Input.IsLinked;

  Compiler = std::make_unique<CompilerInstance>(Invocation);
  Compiler->setVirtualFileSystem(withBuiltInFiles(Input));
  Compiler->createDiagnostics(&Errors, /*ShouldOwnClient=*/false);
  Run = std::make_unique<Action>(Input, Kind, Errors, MakeConsumer);
  noteBottomOfStack();
  HasBegun = Compiler->createTarget() &&
             Run->BeginSourceFile(*Compiler, Frontend.Inputs.front());
  if (HasBegun)
    llvm::consumeError(Run->Execute());
}

Compilation::~Compilation() {
  if (HasBegun)
    Run->EndSourceFile();
  if (MayLeak)
    llvm::BuryPointer(std::move(Compiler));
}

} // namespace cudamem
