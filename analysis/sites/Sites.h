// The declarations in users' code from which the analysis starts.

#ifndef CUDAMEM_ANALYSIS_SITES_SITES_H
#define CUDAMEM_ANALYSIS_SITES_SITES_H

#include "clang/AST/ASTContext.h"

namespace cudamem {

struct Sites {
  /// Definitions and instantiations, in source order.
  std::vector<const clang::FunctionDecl *> Kernels;
  /// Kernel templates of which there is no instantiation.
  std::vector<const clang::FunctionDecl *> UnusedTemplates;
  std::vector<const clang::FunctionDecl *> HostFunctions;
  /// Call operators of device lambdas and functors.
  std::vector<const clang::FunctionDecl *> Functors;
  /// Host variables whose initialisers run code before `main`.
  std::vector<const clang::VarDecl *> StartUpVariables;
  std::vector<const clang::VarDecl *> ConstantVariables;
  const clang::FunctionDecl *Main = nullptr;
  /// It defines the global `operator new`, which may give any kind of memory.
  bool ReplacesNew = false;
};

Sites findSites(clang::ASTContext &AST);

} // namespace cudamem

#endif
