#include "analysis/interpreter/Declarations.h"

#include "clang/AST/Expr.h"

using namespace clang;

namespace cudamem {

FunctionTraits Declarations::of(const FunctionDecl *Function) {
  auto [Entry, IsNew] = Functions.try_emplace(Function);
  if (IsNew) {
    const FunctionDecl *Definition = nullptr;
    bool HasBody =
        Function->getBody(Definition) && !Definition->isInvalidDecl();
    Entry->second = {HasBody ? Definition : nullptr, Function->getBuiltinID(),
                     Function->isNoReturn()};
  }
  return Entry->second;
}

const APValue *Declarations::constantOf(const VarDecl *Variable) {
  auto [Entry, IsNew] = Constants.try_emplace(Variable);
  QualType Type = Variable->getType();
  if (!IsNew || !Type.isConstant(Variable->getASTContext()) ||
      Type.isVolatileQualified() || isa<ParmVarDecl>(Variable) ||
      Variable->isInvalidDecl())
    return Entry->second;
  const VarDecl *Defined = nullptr;
  const Expr *Init = Variable->getAnyInitializer(Defined);
  if (Init && !Init->isValueDependent())
    Entry->second = Defined->evaluateValue();
  return Entry->second;
}

} // namespace cudamem
