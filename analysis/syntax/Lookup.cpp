#include "analysis/syntax/Lookup.h"

#include "analysis/syntax/Names.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {

namespace {

/// The name of \p D as \p Scope, of another AST, would have it.
DeclarationName translate(const NamedDecl *D, const DeclContext *Scope) {
  ASTContext &AST = Scope->getParentASTContext();
  DeclarationName Name = D->getDeclName();
  if (const IdentifierInfo *Word = Name.getAsIdentifierInfo())
    return &AST.Idents.get(Word->getName());
  if (Name.getCXXOverloadedOperator())
    return AST.DeclarationNames.getCXXOperatorName(
        Name.getCXXOverloadedOperator());
  return {};
}

class Search {
public:
  explicit Search(const FunctionDecl *Declared) : Wanted(linkName(Declared)) {}

  /// \p Path leads from \p Scope down to the function.
  void enter(const DeclContext *Scope, ArrayRef<const NamedDecl *> Path);
  const FunctionDecl *Found = nullptr;

private:
  void visit(const Decl *D, ArrayRef<const NamedDecl *> Rest);

  std::string Wanted;
};

void Search::enter(const DeclContext *Scope, ArrayRef<const NamedDecl *> Path) {
  if (DeclarationName Name = translate(Path.front(), Scope)) {
    // A lookup's result does not survive the loading that a visit causes.
    for (const NamedDecl *D : llvm::to_vector(Scope->lookup(Name)))
      visit(D, Path.drop_front());
  } else if (isa<CXXRecordDecl>(Scope)) {
    for (const Decl *D : Scope->decls())
      if (const FunctionDecl *Method = D->getAsFunction();
          Method && Method->getKind() == Path.front()->getKind())
        visit(D, {});
  }
}

void Search::visit(const Decl *D, ArrayRef<const NamedDecl *> Rest) {
  auto VisitAll = [&](auto Instances) {
    for (const Decl *Instance : llvm::to_vector(Instances))
      visit(Instance, Rest);
  };
  if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
    VisitAll(Template->specializations());
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    VisitAll(Template->specializations());
  } else if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    const FunctionDecl *Definition = Function->getDefinition();
    if (!Found && Rest.empty() && Definition && !Definition->isTemplated() &&
        !Definition->isInvalidDecl() && linkName(Definition) == Wanted)
      Found = Definition;
  } else if (const auto *Scope = dyn_cast<DeclContext>(D);
             Scope && !Rest.empty() && isa<NamespaceDecl, CXXRecordDecl>(D)) {
    enter(Scope->getPrimaryContext(), Rest);
  }
}

bool haveSameSignature(const CXXMethodDecl *A, const CXXMethodDecl *B) {
  if (isa<CXXDestructorDecl>(A) || isa<CXXDestructorDecl>(B))
    return A->getKind() == B->getKind();
  return A->getNameAsString() == B->getNameAsString() &&
         A->isConst() == B->isConst() &&
         std::ranges::equal(A->parameters(), B->parameters(), isSameType,
                            &ParmVarDecl::getType, &ParmVarDecl::getType);
}
} // namespace

bool isSameType(QualType A, QualType B) {
  auto Spelling = [](QualType T) {
    return T.getCanonicalType().getUnqualifiedType().getAsString();
  };
  return ASTContext::hasSameUnqualifiedType(A, B) || Spelling(A) == Spelling(B);
}

const FunctionDecl *definitionIn(ASTContext &AST,
                                 const FunctionDecl *Declared) {
  SmallVector<const NamedDecl *> Path{Declared};
  for (const DeclContext *Scope = Declared->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      Path.insert(Path.begin(), Named);
  Search Finder(Declared);
  Finder.enter(AST.getTranslationUnitDecl(), Path);
  // Namespaces are no part of the name of a C function.
  if (Declared->isExternC())
    Finder.enter(AST.getTranslationUnitDecl(), Path.back());
  return Finder.Found;
}

const CXXMethodDecl *overriderIn(const CXXRecordDecl *Class,
                                 const CXXMethodDecl *Method) {
  if (&Class->getASTContext() == &Method->getASTContext())
    return Method->getCorrespondingMethodInClass(Class, /*MayBeBase=*/true);
  for (const CXXMethodDecl *Own : Class->methods())
    if (Own->isVirtual() && haveSameSignature(Own, Method))
      return Own;
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl())
      if (const CXXMethodDecl *Inherited = overriderIn(Part, Method))
        return Inherited;
  return nullptr;
}

} // namespace cudamem
