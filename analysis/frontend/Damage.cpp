#include "analysis/frontend/Damage.h"

#include "analysis/frontend/SourceConsumer.h"
#include "analysis/frontend/SourceFiles.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/MapVector.h"

using namespace clang;

namespace cudamem {
namespace {

/// A function as written, outside any other.
struct Definition {
  /// The function, or a template's pattern and instantiations.
  std::vector<FunctionDecl *> Versions;
  Place Name, Whole;
  /// It holds something that Clang marked as broken, perhaps without an error.
  bool IsBroken = false;
};

Place placeOf(const ASTContext &AST, SourceRange Range) {
  const SourceManager &Sources = AST.getSourceManager();
  CharSourceRange Text = Sources.getExpansionRange(Range);
  SourceLocation Begin = Text.getBegin(), End = Text.getEnd();
  if (Begin.isInvalid() || End.isInvalid() ||
      Sources.getFilename(Begin).empty() || Sources.isInSystemHeader(Begin))
    return {realPath(
        Sources.getFileEntryRefForID(Sources.getMainFileID())->getName())};
  End = End.getLocWithOffset(
      Lexer::MeasureTokenLength(End, Sources, AST.getLangOpts()));
  return {realPath(Sources.getFilename(Begin)),
          Sources.getSpellingLineNumber(Begin),
          Sources.getSpellingColumnNumber(Begin),
          Sources.getSpellingLineNumber(End),
          Sources.getSpellingColumnNumber(End)};
}

bool contains(const Place &Outer, const Place &Inner) {
  auto Start = std::pair(Inner.Line, Inner.Column);
  return Outer.File == Inner.File &&
         std::pair(Outer.Line, Outer.Column) <= Start &&
         Start <= std::pair(Outer.EndLine, Outer.EndColumn);
}

class DefinitionFinder : public DynamicRecursiveASTVisitor {
public:
  explicit DefinitionFinder(ASTContext &AST) : AST(AST) {
    ShouldVisitTemplateInstantiations = true;
    TraverseAST(AST);
  }

  llvm::MapVector<SourceLocation, Definition> Found;

private:
  bool TraverseDecl(Decl *D) override {
    if (!D ||
        (!Current && AST.getSourceManager().isInSystemHeader(D->getLocation())))
      return true;
    auto *Function = dyn_cast<FunctionDecl>(D);
    if (Current || !Function ||
        !(Function->doesThisDeclarationHaveABody() ||
          Function->isInvalidDecl())) {
      if (Current)
        Current->IsBroken |= D->isInvalidDecl();
      return DynamicRecursiveASTVisitor::TraverseDecl(D);
    }
    const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
    const FunctionDecl &Written = Pattern ? *Pattern : *Function;
    Current = &Found[Written.getLocation()];
    if (Current->Versions.empty()) {
      const TemplateDecl *Template = Written.getDescribedFunctionTemplate();
      Current->Name = placeOf(AST, Written.getLocation());
      Current->Whole = placeOf(
          AST, {Template ? Template->getBeginLoc() : Written.getBeginLoc(),
                Written.getEndLoc()});
    }
    Current->Versions.push_back(Function);
    Current->IsBroken |= Function->isInvalidDecl();
    DynamicRecursiveASTVisitor::TraverseDecl(D);
    Current = nullptr;
    return true;
  }

  bool VisitExpr(Expr *E) override {
    if (Current)
      Current->IsBroken |= E->containsErrors();
    return true;
  }

  ASTContext &AST;
  Definition *Current = nullptr;
};

std::string located(const Place &Where, const ParseError &Error) {
  if (!Where.Line)
    return Error.Message;
  return llvm::formatv("{0} ({1}:{2})", Error.Message,
                       llvm::sys::path::filename(Where.File), Where.Line);
}

StringRef textOf(const ASTContext &AST, const FunctionDecl &Function) {
  const SourceManager &Sources = AST.getSourceManager();
  return Lexer::getSourceText(
      Sources.getExpansionRange(Function.getSourceRange()), Sources,
      AST.getLangOpts());
}

} // namespace

Damage::Damage(ASTContext &AST, ArrayRef<ParseError> Errors) {
  if (Errors.empty())
    return;
  std::vector<Place> Places;
  for (const ParseError &Error : Errors)
    Places.push_back(placeOf(AST, Error.Where));
  std::string FirstCause = located(Places.front(), Errors.front());
  std::vector<bool> IsListed(Errors.size());
  std::vector<const Definition *> HostFunctions;
  std::string DamagedText;

  DefinitionFinder Definitions(AST);
  for (const auto &[Location, D] : Definitions.Found) {
    std::string Cause;
    FunctionDecl &Function = *D.Versions.front();
    bool IsDevice = isDeviceCode(Function);
    for (auto [I, Where] : llvm::enumerate(Places)) {
      if (!contains(D.Whole, Where))
        continue;
      IsListed[I] = IsListed[I] || IsDevice;
      if (Cause.empty())
        Cause = located(Where, Errors[I]);
    }
    if (Cause.empty() && !D.IsBroken)
      continue;
    Ranges.push_back(D.Whole);
    DamagedText += textOf(AST, Function);
    if (!IsDevice) {
      HostFunctions.push_back(&D);
      continue;
    }
    Skips.push_back(
        {D.Name,
         llvm::formatv(
             "{0} '{1}' was not analysed: {2}",
             Function.hasAttr<CUDAGlobalAttr>() ? "kernel" : "device function",
             Function.getNameAsString(), Cause.empty() ? FirstCause : Cause)});
    for (FunctionDecl *Version : D.Versions)
      Version->setBody(nullptr);
  }

  HostCodeLost = !HostFunctions.empty();
  bool IsCutShort = false, HasListedRest = false;
  for (auto [I, Error] : llvm::enumerate(Errors)) {
    if (Error.Is == ParseError::MissingHeader) {
      Skips.push_back(
          {Places[I],
           Error.Message +
               "; give its folder with '-- -I DIR', or the build's with -p"});
    } else if (Error.Is == ParseError::Fatal) {
      Skips.push_back({Places[I], "the rest of the file was not analysed: " +
                                      Error.Message});
      IsCutShort = true;
    } else if (IsListed[I]) {
      continue;
    } else if (!std::exchange(HasListedRest, true)) {
      // One line stands for all host errors, which mostly share a cause.
      std::string What =
          HostFunctions.empty()
              ? "a declaration"
              : "host code in '" +
                    HostFunctions.front()->Versions.front()->getNameAsString() +
                    "'";
      if (HostFunctions.size() > 1)
        What += llvm::formatv(" and {0} more", HostFunctions.size() - 1);
      Skips.push_back(
          {Places[I], What + " was not analysed: " + Error.Message});
    }
    HostCodeLost = true;
  }

  const SourceManager &Sources = AST.getSourceManager();
  for (const auto &[Location, D] : Definitions.Found) {
    const FunctionDecl &Pattern = *D.Versions.front();
    std::string Name = Pattern.getNameAsString();
    if (Pattern.hasAttr<CUDAGlobalAttr>() && D.Versions.size() == 1 &&
        Pattern.isTemplated() && Pattern.hasBody() &&
        (IsCutShort || (HostCodeLost && Sources.isInMainFile(Location)) ||
         StringRef(DamagedText).contains(Name)))
      Templates.push_back(
          {D.Name, llvm::formatv("kernel '{0}' was not analysed: an error may "
                                 "have kept it from being instantiated: {1}",
                                 Name, FirstCause)});
  }
}

void Damage::applyTo(Report &Result) const {
  auto IsDamaged = [&](const Place &Where) {
    return llvm::any_of(Ranges,
                        [&](const Place &R) { return contains(R, Where); });
  };
  llvm::erase_if(Result.Findings,
                 [&](const Finding &F) { return IsDamaged(F.Where); });
  llvm::erase_if(Result.Accesses,
                 [&](const AccessFigures &A) { return IsDamaged(A.Where); });
  llvm::erase_if(Result.Kernels, IsDamaged);
  llvm::erase_if(Result.Skips, [&](const Skipped &S) {
    return IsDamaged(S.Where) || llvm::any_of(Templates, [&](const Skipped &T) {
             return contains(T.Where, S.Where);
           });
  });
  llvm::append_range(Result.Skips, Skips);
  llvm::append_range(Result.Skips, Templates);
}

} // namespace cudamem
