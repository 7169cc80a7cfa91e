#include "analysis/syntax/Names.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace cudamem {

namespace {

PrintingPolicy namePolicy(const ASTContext &AST) {
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  // A path in a name would differ between checkouts.
  Policy.AnonymousTagLocations = false;
  return Policy;
}

const FunctionDecl *templateOwningLambda(const TemplateArgument &Argument) {
  const CXXRecordDecl *Class = Argument.getKind() == TemplateArgument::Type
                                   ? Argument.getAsType()->getAsCXXRecordDecl()
                                   : nullptr;
  const auto *Owner = Class && Class->isLambda()
                          ? dyn_cast<FunctionDecl>(Class->getParent())
                          : nullptr;
  return Owner && Owner->isTemplateInstantiation() ? Owner : nullptr;
}

} // namespace

std::string plainName(const FunctionDecl *Function) {
  while (isLambdaCallOperator(Function)) {
    const auto *Outer =
        dyn_cast<FunctionDecl>(Function->getParent()->getParent());
    if (!Outer)
      return "lambda";
    Function = Outer;
  }
  std::string Name = Function->getNameAsString();
  for (const DeclContext *Scope = Function->getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      if (Named->getIdentifier())
        Name.insert(0, Named->getName().str() + "::");
  return Name;
}

std::string fullName(const FunctionDecl *Function) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Function->getNameForDiagnostic(Out, namePolicy(Function->getASTContext()),
                                 /*Qualified=*/true);
  // The lambdas of a template's instantiations would all print alike.
  if (const TemplateArgumentList *Arguments =
          Function->getTemplateSpecializationArgs())
    for (const TemplateArgument &Argument : Arguments->asArray())
      if (const FunctionDecl *Owner = templateOwningLambda(Argument))
        if (size_t At = Name.find("(lambda)"); At != std::string::npos)
          Name.insert(Name.find(')', At), " in " + fullName(Owner));
  return Name;
}

static GlobalDecl symbolOf(const NamedDecl *D) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
    return {Constructor, Ctor_Complete};
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(D))
    return {Destructor, Dtor_Complete};
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    return Function->hasAttr<CUDAGlobalAttr>()
               ? GlobalDecl(Function, KernelReferenceKind::Kernel)
               : GlobalDecl(Function);
  return {cast<VarDecl>(D)};
}

std::string linkName(const NamedDecl *D) {
  // We read C as C++, but its names are not mangled.
  const SourceManager &Sources = D->getASTContext().getSourceManager();
  if (D->getDeclContext()->isTranslationUnit() &&
      Sources.getFileEntryRefForID(Sources.getMainFileID())
          ->getName()
          .ends_with(".c"))
    return identifierOf(D).str();
  std::unique_ptr<MangleContext> Mangler(
      D->getASTContext().createMangleContext());
  if (!Mangler->shouldMangleDeclName(D))
    return identifierOf(D).str();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler->mangleName(symbolOf(D), Out);
  return Name;
}

std::string typeName(QualType Type, const ASTContext &AST) {
  return Type.getAsString(namePolicy(AST));
}

std::string baseName(const Expr *E) {
  std::string Field;
  while (E) {
    E = E->IgnoreParenCasts();
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return Name->getDecl()->getNameAsString();
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
      E = Subscript->getBase();
    } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      Field = Member->getMemberDecl()->getNameAsString();
      if (Member->getType()->isPointerType())
        return Field;
      E = Member->getBase();
      if (const auto *Whole = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
          Whole && Member->getType()->isArrayType())
        return Whole->getDecl()->getNameAsString() +
               (Member->isArrow() ? "->" : ".") + Field;
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
      E = Unary->getSubExpr();
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      E = Binary->getRHS()->getType()->isPointerType() ? Binary->getRHS()
                                                       : Binary->getLHS();
    } else if (const auto *Method = dyn_cast<CXXMemberCallExpr>(E)) {
      E = Method->getImplicitObjectArgument();
    } else if (const auto *Called = dyn_cast<CallExpr>(E)) {
      E = Called->getNumArgs() ? Called->getArg(0) : nullptr;
    } else {
      break;
    }
  }
  return Field;
}

bool isBuiltinVariable(const ValueDecl *Variable, StringRef Name) {
  return identifierOf(Variable) == Name &&
         Variable->getDeclContext()->getRedeclContext()->isTranslationUnit();
}

bool hasWord(StringRef Name, ArrayRef<StringRef> Words) {
  size_t Start = 0;
  for (size_t End = 1; End <= Name.size(); ++End) {
    if (End < Name.size() && Name[End] != '_' &&
        !(isUppercase(Name[End]) && !isUppercase(Name[End - 1])))
      continue;
    if (llvm::is_contained(
            Words, Name.slice(std::exchange(Start, End), End).ltrim('_')))
      return true;
  }
  return false;
}

const LambdaCapture *captureIn(const FieldDecl *Field) {
  const auto *Closure =
      Field ? dyn_cast<CXXRecordDecl>(Field->getParent()) : nullptr;
  return Closure && Closure->isLambda()
             ? Closure->getCapture(Field->getFieldIndex())
             : nullptr;
}

StringRef libraryOf(const Decl *D) {
  StringRef Name;
  for (const DeclContext *Scope = D->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Name = identifierOf(Namespace);
  return Name;
}

} // namespace cudamem
