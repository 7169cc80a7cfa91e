#include "analysis/sites/LibraryKernels.h"

#include "analysis/syntax/Marks.h"

using namespace clang;

namespace cudamem {

const FunctionDecl *userCodeOf(const FunctionDecl *Kernel, Bodies &Code) {
  if (!isInLibrary(Kernel))
    return Kernel;
  // The constructors of a closure's captures come before its call operator.
  for (const FunctionDecl *Function : Code.reachableFrom(Kernel))
    if (!isInLibrary(Function) && Function->getBody() &&
        !Function->isImplicit() &&
        !isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
      return Function;
  return nullptr;
}

std::vector<const FunctionDecl *>
findLibraryKernels(ArrayRef<const FunctionDecl *> HostFunctions, Bodies &Code) {
  llvm::SetVector<const FunctionDecl *> Reached(llvm::from_range,
                                                HostFunctions);
  std::vector<const FunctionDecl *> Kernels;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    const FunctionDecl *Function = Reached[Next];
    if (Function->hasAttr<CUDAGlobalAttr>()) {
      if (userCodeOf(Function, Code))
        Kernels.push_back(Function);
      continue;
    }
    for (const FunctionDecl *Callee : Code.of(Function).Callees)
      if (isInLibrary(Callee) && Callee->isTemplateInstantiation() &&
          Callee->getBody() && !Callee->isInvalidDecl())
        Reached.insert(Callee);
  }
  return Kernels;
}

} // namespace cudamem
