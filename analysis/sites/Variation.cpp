#include "analysis/sites/Variation.h"

#include "analysis/frontend/Tokens.h"
#include "analysis/syntax/NameFinder.h"

using namespace clang;

namespace cudamem {
namespace {

template <class Function>
bool remembered(llvm::DenseMap<const Decl *, bool> &Known, const Decl *D,
                Function WorkOut) {
  if (auto [Entry, IsNew] = Known.try_emplace(D, false); !IsNew)
    return Entry->second;
  bool Answer = WorkOut();
  return Known[D] = Answer;
}

} // namespace

bool Variation::mayDiffer(const NamedDecl *D) {
  if (D->getLocation().isInvalid() || isInLibrary(D) ||
      D->isTemplateParameter())
    return false;
  // An enumerator may count on from those before it.
  if (isa<EnumConstantDecl>(D) &&
      mayDiffer(cast<EnumDecl>(D->getDeclContext())))
    return true;
  return remembered(Differs, D, [&] {
    const SourceManager &Sources = Source.AST.getSourceManager();
    if (Source.Others.changeValues(D->getSourceRange(), User) ||
        Source.Others.replace(Sources.getExpansionLoc(D->getLocation()),
                              User) ||
        (!D->getParentFunctionOrMethod() &&
         Source.Others.mention(identifierOf(D))))
      return true;
    NameFinder Parts;
    Parts.TraverseDecl(D);
    return anyMayDiffer(Parts.Named.getArrayRef());
  });
}

bool Variation::mayDiffer(const Expr *E) {
  NameFinder Parts;
  Parts.TraverseStmt(E);
  return Source.Others.changeValues(E->getSourceRange(), User) ||
         anyMayDiffer(Parts.Named.getArrayRef());
}

bool Variation::anyMayDiffer(ArrayRef<const NamedDecl *> Parts) {
  return llvm::any_of(Parts,
                      [&](const NamedDecl *Part) { return mayDiffer(Part); });
}

bool Variation::argumentsMayDiffer(const DeclRefExpr *Name,
                                   ArrayRef<const Stmt *> Ancestors) {
  const auto *Instance = cast<FunctionDecl>(Name->getDecl());
  const Stmt *Deciding = Name;
  if (Name->getNumTemplateArgs() <
      Instance->getTemplateSpecializationArgs()->size()) {
    auto Call =
        llvm::find_if(llvm::reverse(Ancestors), llvm::IsaPred<CallExpr>);
    if (Call == Ancestors.rend())
      return true;
    Deciding = *Call;
  }
  NameFinder Parts;
  Parts.TraverseStmt(Deciding);
  Parts.Named.remove_if([&](const NamedDecl *Part) {
    return Part == Instance || Part == Instance->getPrimaryTemplate();
  });
  for (const NamedDecl *Parameter :
       *Instance->getPrimaryTemplate()->getTemplateParameters())
    Parts.TraverseDecl(Parameter);
  return Source.Others.changeValues(Deciding->getSourceRange(), User) ||
         anyMayDiffer(Parts.Named.getArrayRef());
}

bool Variation::hasUnseenUses(const FunctionTemplateDecl *Template) {
  const SourceManager &Sources = Source.AST.getSourceManager();
  llvm::DenseSet<const char *> Seen;
  auto See = [&](SourceLocation Name) {
    Seen.insert(Sources.getCharacterData(Sources.getSpellingLoc(Name)));
  };
  for (const Decl *Version : Template->redecls())
    See(Version->getLocation());

  llvm::SetVector<const FunctionDecl *> Functions(llvm::from_range,
                                                  Source.Found.HostFunctions);
  for (const FunctionDecl *Kernel : Source.Found.Kernels)
    Functions.insert_range(Source.Code.reachableFrom(Kernel));
  bool MayDiffer = false;
  for (const FunctionDecl *Caller : Functions)
    walkFunction(Caller, [&](const Stmt *S, ArrayRef<const Stmt *> Ancestors) {
      const auto *Name = dyn_cast<DeclRefExpr>(S);
      const auto *Callee =
          Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
      if (!Callee ||
          !declaresSameEntity(Callee->getPrimaryTemplate(), Template))
        return;
      See(Name->getLocation());
      MayDiffer |=
          argumentsMayDiffer(Name, Ancestors) || mayHaveOtherInstances(Caller);
    });
  // What is left is in code that this build drops, or outside functions.
  return MayDiffer ||
         llvm::any_of(tokenize(Sources.getBufferData(Sources.getMainFileID())),
                      [&](StringRef Word) {
                        return Word == identifierOf(Template) &&
                               !Seen.contains(Word.begin());
                      });
}

bool Variation::mayHaveOtherInstances(const FunctionDecl *Function) {
  if (!Function->isTemplateInstantiation())
    return false;
  const FunctionTemplateDecl *Template = Function->getPrimaryTemplate();
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  if (!Template || !Pattern || Template->getInstantiatedFromMemberTemplate() ||
      !Source.AST.getSourceManager().isInMainFile(Pattern->getLocation()))
    return true;
  return remembered(HasOtherInstances, Template->getCanonicalDecl(), [&] {
    // A macro in a condition decides what an instantiation drops.
    return Source.Others.changeValues(Template->getSourceRange(), User) ||
           Source.Others.changeValues(Pattern->getSourceRange(), User) ||
           hasUnseenUses(Template);
  });
}

} // namespace cudamem
