// What kind of code a declaration is: the device's, a library's, or damaged.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_MARKS_H
#define CUDAMEM_ANALYSIS_SYNTAX_MARKS_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

namespace cudamem {

/// The front end marks every function for both sides, as nvcc has one set of
/// them. Only what was written tells where something runs.
template <class Attribute> bool isMarked(const clang::Decl *D) {
  for (const clang::Decl *Version : D->redecls())
    for (const auto *Mark : Version->specific_attrs<Attribute>())
      if (!Mark->isImplicit())
        return true;
  return false;
}

inline bool isInLibrary(const clang::Decl *D) {
  return D->getASTContext().getSourceManager().isInSystemHeader(
      D->getLocation());
}

inline bool isDeviceCode(const clang::FunctionDecl &Function) {
  return isMarked<clang::CUDADeviceAttr>(&Function) ||
         isMarked<clang::CUDAGlobalAttr>(&Function);
}

inline bool runsOnlyOnDevice(const clang::FunctionDecl &Function) {
  return isDeviceCode(Function) && !isMarked<clang::CUDAHostAttr>(&Function);
}

/// Errors have taken statements out of the function.
inline void markAsDamaged(clang::FunctionDecl &Function) {
  Function.addAttr(clang::UnavailableAttr::CreateImplicit(
      Function.getASTContext(), "", clang::SourceRange()));
}

inline bool isDamaged(const clang::FunctionDecl &Function) {
  const auto *Mark = Function.getAttr<clang::UnavailableAttr>();
  return Mark && Mark->isImplicit();
}

} // namespace cudamem

#endif
