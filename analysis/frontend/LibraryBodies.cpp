#include "analysis/frontend/LibraryBodies.h"

#include "analysis/syntax/Launchers.h"
#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Names.h"
#include "files/Paths.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {
namespace {

/// Moves the lexer from the `{` that it has just read to the matching `}`.
/// Clang would expand every macro in between, only to throw the tokens away.
bool jumpOverBlock(Preprocessor &PP, bool PassesDirectives) {
  // There is none within a macro, or while the parser looks ahead.
  auto *File = static_cast<Lexer *>(PP.getCurrentLexer());
  if (!File || File->getBufferLocation()[-1] != '{')
    return false;
  StringRef Text = File->getBuffer();
  Lexer Raw({}, PP.getLangOpts(), Text.begin(), File->getBufferLocation(),
            Text.end());
  Token Next;
  for (int Depth = 1; Depth;
       Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace)) {
    Raw.LexFromRawLexer(Next);
    if (Next.is(tok::eof) || (Next.is(tok::hash) && !PassesDirectives))
      return false;
  }
  File->seek(Raw.getCurrentBufferOffset() - Next.getLength(),
             /*IsAtStartOfLine=*/false);
  return true;
}

/// Has the parser read `Macro(FirstTemplateParameter, parameters...)` next.
void enterCall(Preprocessor &PP, StringRef Macro,
               const FunctionTemplateDecl &Template) {
  SmallVector<Token> Call;
  auto Add = [&](tok::TokenKind Kind, IdentifierInfo *Name = nullptr) {
    Token &Made = Call.emplace_back();
    Made.startToken();
    Made.setKind(Kind);
    Made.setLocation(Template.getLocation());
    if (Name)
      Made.setIdentifierInfo(Name);
  };
  Add(tok::identifier, PP.getIdentifierInfo(Macro));
  Add(tok::l_paren);
  if (IdentifierInfo *First =
          Template.getTemplateParameters()->getParam(0)->getIdentifier())
    Add(tok::identifier, First);
  for (const ParmVarDecl *Parameter :
       Template.getTemplatedDecl()->parameters()) {
    if (!Parameter->getIdentifier())
      continue;
    Add(tok::comma);
    Add(tok::identifier, Parameter->getIdentifier());
    if (Parameter->isParameterPack())
      Add(tok::ellipsis);
  }
  Add(tok::r_paren);
  PP.EnterTokenStream(ArrayRef<Token>(Call).copy(PP.getPreprocessorAllocator()),
                      /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
}

/// Debian installs the toolkit's headers straight into /usr/include.
bool isInToolkitAmongHostHeaders(StringRef File) {
  return File.consume_front("/usr/include/") &&
         (!File.contains('/') ||
          llvm::is_contained(
              {"cooperative_groups", "crt", "cub", "cuda", "thrust"},
              File.split('/').first));
}

} // namespace

bool LibraryBodies::isModelled(StringRef File) const {
  return llvm::any_of(ModelledDirs,
                      [&](StringRef Dir) { return isWithin(File, Dir); }) ||
         isInToolkitAmongHostHeaders(File);
}

bool LibraryBodies::isNeeded(const FunctionDecl &Function,
                             const SourceManager &Sources) {
  // Only a template can launch the user's code.
  if (Function.hasAttr<CUDAGlobalAttr>())
    return Function.isTemplated();
  if (isDeviceCode(Function) || !Function.isTemplated())
    return isDeviceCode(Function);
  FileID File =
      Sources.getFileID(Sources.getExpansionLoc(Function.getLocation()));
  auto [Entry, IsNew] = Launching.try_emplace(File);
  if (IsNew) {
    StringRef Text = Sources.getBufferData(File);
    Entry->second = Text.contains("<<<") || Text.contains("cudaLaunchKernel") ||
                    Text.contains("cudaLaunchCooperativeKernel");
  }
  return Entry->second;
}

bool LibraryBodies::shouldSkip(const Decl &D, Preprocessor &PP) {
  const FunctionDecl *Function = D.getAsFunction();
  if (!Function)
    return true;
  // It alone may instantiate a user's constructor, and is cheap.
  if (identifierOf(Function) == "make_unique" ||
      libraryOf(Function) == LaunchersNamespace)
    return false;
  if (const FunctionTemplateDecl *Template =
          Function->getDescribedFunctionTemplate())
    if (StringRef Macro = standInMacroOf(Function);
        !Macro.empty() && jumpOverBlock(PP, /*PassesDirectives=*/true)) {
      enterCall(PP, Macro, *Template);
      return false;
    }
  const SourceManager &Sources = PP.getSourceManager();
  SourceLocation Where = Sources.getExpansionLoc(D.getLocation());
  bool IsModelled = isModelled(Sources.getFilename(Where));
  if (!IsModelled && isNeeded(*Function, Sources))
    return false;
  // Unlike others, these libraries open no brace in a macro to close it
  // outside.
  if (IsModelled || isTorchNamespace(libraryOf(Function)))
    jumpOverBlock(PP, /*PassesDirectives=*/false);
  return true;
}

} // namespace cudamem
