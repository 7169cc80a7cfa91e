#include "analysis/frontend/Damage.h"

#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Places.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/GlobPattern.h"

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

  const FunctionDecl &written() const { return *Versions.front(); }
  bool isKernel() const { return written().hasAttr<CUDAGlobalAttr>(); }
};

bool contains(const Place &Outer, const Place &Inner) {
  auto Start = std::pair(Inner.Line, Inner.Column);
  return Outer.File == Inner.File &&
         std::pair(Outer.Line, Outer.Column) <= Start &&
         Start <= std::pair(Outer.EndLine, Outer.EndColumn);
}

/// Clang goes on with a guess, such as `int`, for a type that had an error.
bool isBroken(QualType Type) {
  if (Type.isNull())
    return false;
  if (const auto *Alias = Type->getAs<TypedefType>();
      Alias && Alias->getDecl()->isInvalidDecl())
    return true;
  const RecordDecl *Record =
      Type->getPointeeOrArrayElementType()->getAsRecordDecl();
  return Record && Record->isInvalidDecl();
}

class DefinitionFinder : public DynamicRecursiveASTVisitor {
public:
  DefinitionFinder(ASTContext &AST, Places &Where, ArrayRef<ParseError> Errors)
      : AST(AST), Where(Where) {
    for (const ParseError &Error : Errors)
      if (Error.Where.isValid())
        ErrorLines.insert(lineOf(Error.Where));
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
      Current->Name = Where.around(Written.getLocation());
      Current->Whole = Where.around(
          {Template ? Template->getBeginLoc() : Written.getBeginLoc(),
           Written.getEndLoc()});
    }
    Current->Versions.push_back(Function);
    Current->IsBroken |= Function->isInvalidDecl();
    DynamicRecursiveASTVisitor::TraverseDecl(D);
    Current = nullptr;
    return true;
  }

  bool VisitExpr(Expr *E) override {
    // The `(1)` of `Unknown x(1)` has no type, and every walk expects one.
    if (E->getType().isNull())
      E->setType(AST.DependentTy);
    if (Current)
      Current->IsBroken |= E->containsErrors() || isBroken(E->getType());
    return true;
  }

  /// A constant whose value had an error bears no mark of it.
  bool VisitDeclRefExpr(DeclRefExpr *E) override {
    if (Current && isa<VarDecl, EnumConstantDecl>(E->getDecl()))
      Current->IsBroken |=
          ErrorLines.contains(lineOf(E->getDecl()->getLocation()));
    return true;
  }

  std::pair<FileID, unsigned> lineOf(SourceLocation Where) const {
    FullSourceLoc Full =
        AST.getFullLoc(AST.getSourceManager().getExpansionLoc(Where));
    return {Full.getFileID(), Where.isValid() ? Full.getLineNumber() : 0};
  }

  ASTContext &AST;
  Places &Where;
  llvm::DenseSet<std::pair<FileID, unsigned>> ErrorLines;
  Definition *Current = nullptr;
};

/// An error at its place.
struct Cause {
  const ParseError &Error;
  Place Where;
  bool IsInDeviceCode = false, IsInFunction = false;

  std::string text() const {
    if (!Where.Line)
      return Error.Message;
    return llvm::formatv("{0} ({1}:{2})", Error.Message,
                         llvm::sys::path::filename(Where.File), Where.Line);
  }
};

/// Names the first of \p Functions and counts the others.
std::string nameAndCount(ArrayRef<const Definition *> Functions) {
  std::string Text = "'" + Functions.front()->written().getNameAsString() + "'";
  return Functions.size() == 1
             ? Text
             : llvm::formatv("{0} and {1} more", Text, Functions.size() - 1);
}

bool matchesAny(ArrayRef<std::string> Globs, StringRef Name) {
  return llvm::any_of(Globs, [&](StringRef Glob) {
    auto Pattern = llvm::expectedToOptional(llvm::GlobPattern::create(Glob));
    return Pattern && Pattern->match(Name);
  });
}

/// Lists the errors outside device code. One line stands for all the ordinary
/// ones, which mostly share a cause.
void listOtherErrors(ArrayRef<Cause> Causes,
                     ArrayRef<const Definition *> HostFunctions,
                     ArrayRef<std::string> OptionalHeaders,
                     std::vector<Skipped> &Skips) {
  bool IsDeviceCodeWhole = Skips.empty(), HasListedHost = false;
  auto IsOptional = [&](const Cause &C) {
    return C.Error.Is == ParseError::MissingHeader &&
           matchesAny(OptionalHeaders, C.Error.Header);
  };
  bool IsHostLost = llvm::none_of(Causes, IsOptional);
  for (const Cause &C : Causes) {
    const auto &[Error, Where, IsInDeviceCode, IsInFunction] = C;
    if (IsOptional(C))
      Skips.push_back({Where, "optional " + Error.Message, /*Lost=*/false});
    else if (Error.Is == ParseError::MissingHeader)
      Skips.push_back(
          {Where,
           Error.Message +
               "; give its folder with '-- -I DIR', or the build's with -p" +
               (IsDeviceCodeWhole ? ", or if only host code needs it, list it "
                                    "under 'optional-headers' in the settings"
                                  : "")});
    else if (Error.Is == ParseError::Fatal)
      Skips.push_back(
          {Where, "the rest of the file was not analysed: " + Error.Message});
    else if (!IsInDeviceCode && !std::exchange(HasListedHost, true))
      Skips.push_back({Where,
                       (HostFunctions.empty()
                            ? "a declaration"
                            : "host code in " + nameAndCount(HostFunctions)) +
                           " was not analysed: " + Error.Message,
                       IsHostLost});
  }
}

/// The first of \p Causes within \p D, or null.
const Cause *claim(const Definition &D, llvm::MutableArrayRef<Cause> Causes) {
  const Cause *First = nullptr;
  for (Cause &C : Causes) {
    if (!contains(D.Whole, C.Where))
      continue;
    C.IsInDeviceCode |= isDeviceCode(D.written());
    C.IsInFunction = true;
    First = First ? First : &C;
  }
  return First;
}

StringRef textOf(const ASTContext &AST, const FunctionDecl &Function) {
  const SourceManager &Sources = AST.getSourceManager();
  return Lexer::getSourceText(
      Sources.getExpansionRange(Function.getSourceRange()), Sources,
      AST.getLangOpts());
}

} // namespace

Damage::Damage(ASTContext &AST, ArrayRef<ParseError> Errors,
               ArrayRef<std::string> OptionalHeaders) {
  if (Errors.empty())
    return;
  Places Where(AST);
  std::vector<Cause> Causes;
  for (const ParseError &Error : Errors)
    Causes.push_back({Error, Where.around(Error.Where)});

  DefinitionFinder Definitions(AST, Where, Errors);
  std::vector<const Definition *> HostFunctions;
  // Device functions are grouped by the error's message.
  std::map<std::string,
           std::pair<const Cause *, std::vector<const Definition *>>>
      Helpers;
  std::string DamagedText;
  for (const Definition &D : llvm::make_second_range(Definitions.Found)) {
    const Cause *Own = claim(D, Causes);
    if (!Own && !D.IsBroken)
      continue;
    Ranges.push_back(D.Whole);
    DamagedText += textOf(AST, D.written());
    if (!isDeviceCode(D.written())) {
      HostFunctions.push_back(&D);
      for (FunctionDecl *Version : D.Versions)
        markAsDamaged(*Version);
      continue;
    }
    const Cause &Why = Own ? *Own : Causes.front();
    if (D.isKernel())
      Skips.push_back({D.Name, "kernel " + nameAndCount(&D) +
                                   " was not analysed: " + Why.text()});
    else
      Helpers.insert({Why.Error.Message, {&Why, {}}})
          .first->second.second.push_back(&D);
    for (FunctionDecl *Version : D.Versions)
      Version->setBody(nullptr);
  }
  for (const auto &[Why, Functions] : llvm::make_second_range(Helpers))
    Skips.push_back(
        {Functions.front()->Name, "device function " + nameAndCount(Functions) +
                                      " was not analysed: " + Why->text()});
  listOtherErrors(Causes, HostFunctions, OptionalHeaders, Skips);

  bool IsCutShort = llvm::any_of(
      Errors, [](const ParseError &E) { return E.Is == ParseError::Fatal; });
  if (IsCutShort || !llvm::all_of(Causes, std::mem_fn(&Cause::IsInFunction)))
    Loss = HostLoss::Anywhere;
  else if (!HostFunctions.empty())
    Loss = HostLoss::InMarkedFunctions;
  for (const auto &[Location, D] : Definitions.Found) {
    if (!D.isKernel() || D.Versions.size() > 1 || !D.written().isTemplated() ||
        !D.written().hasBody())
      continue;
    // Most templates in a header are unused with or without errors.
    if (IsCutShort ||
        (Loss != HostLoss::None &&
         AST.getSourceManager().isInMainFile(Location)) ||
        StringRef(DamagedText).contains(D.written().getNameAsString()))
      Templates.push_back({D.Name, "kernel " + nameAndCount(&D) +
                                       " was not analysed: an error may have "
                                       "kept it from being instantiated: " +
                                       Causes.front().text()});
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
