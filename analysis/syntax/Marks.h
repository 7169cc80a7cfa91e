// CUDA's `__device__`, `__global__` and their kin.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_MARKS_H
#define CUDAMEM_ANALYSIS_SYNTAX_MARKS_H

#include "clang/AST/Attr.h"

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

inline bool isDeviceCode(const clang::FunctionDecl &Function) {
  return isMarked<clang::CUDADeviceAttr>(&Function) ||
         isMarked<clang::CUDAGlobalAttr>(&Function);
}

inline bool runsOnlyOnDevice(const clang::FunctionDecl &Function) {
  return isDeviceCode(Function) && !isMarked<clang::CUDAHostAttr>(&Function);
}

} // namespace cudamem

#endif
