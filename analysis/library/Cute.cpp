// CuTe works out most of a layout in types. Running that arithmetic would take
// nearly all of a kernel's steps, and gives nothing that the type does not say.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

bool isEmpty(QualType Type) {
  return Layout::isEmptyClass(Type.getNonReferenceType());
}

/// A callable may do anything, and a reference may be an output.
bool isOnlyRead(const ParmVarDecl *Parameter) {
  QualType Type = Parameter->getType();
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  if (Class && (libraryOf(Class) != "cute" || Class->isLambda()))
    return false;
  return !Type->isLValueReferenceType() || isEmpty(Type) ||
         Type.getNonReferenceType().isConstQualified();
}

} // namespace

PureModel findCute(const LibraryName &F) {
  if (F.Namespace != "cute" || !F.Function->isConstexpr() ||
      !llvm::all_of(F.Function->parameters(), isOnlyRead))
    return nullptr;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(F.Function);
  if (Constructor ? !isEmpty(Constructor->getFunctionObjectParameterType())
                  : !Layout::isEmptyClass(F.Function->getReturnType()))
    return nullptr;
  return [](Machine &, Call &C) { return C.Destination; };
}

} // namespace cudamem
