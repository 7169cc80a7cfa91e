// What a function's text refers to, whether or not a run would reach it.

#ifndef CUDAMEM_ANALYSIS_SITES_BODIES_H
#define CUDAMEM_ANALYSIS_SITES_BODIES_H

#include "analysis/syntax/Outline.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallPtrSet.h"

#include <map>

namespace cudamem {

struct Body {
  /// Called or mentioned; the definition, where there is one.
  llvm::SmallSetVector<const clang::FunctionDecl *, 8> Callees;
  llvm::SmallSetVector<const clang::VarDecl *, 2> SharedVariables;
  /// Bit 0, 1 or 2: it reads the x, y or z of `threadIdx`.
  unsigned ThreadAxes = 0, BlockAxes = 0;
  /// Launches, and calls of the runtime or of intrinsics.
  std::vector<const clang::CallExpr *> CudaCalls;
  /// It launches a kernel or calls the CUDA runtime.
  bool UsesRuntime = false;
  bool HasLoop = false, ReadsBlockSize = false;
  /// The host runs other text than we parsed, or parts of it side by side.
  bool DiffersOnHost = false;
  unsigned Statements = 0;
};

class Linker;

class Bodies {
public:
  explicit Bodies(Linker &Link) : Link(Link) {}
  const Body &of(const clang::FunctionDecl *Function);
  /// \p Function and all that it may call, each once. Other kernels are left
  /// out, and only device code is followed into other units.
  const std::vector<const clang::FunctionDecl *> &
  reachableFrom(const clang::FunctionDecl *Function);
  /// Whether it may lead to the runtime within its own unit.
  bool usesRuntime(const clang::FunctionDecl *Function) {
    return reaches(Function, false);
  }
  /// Whether it does that, or calls a unit that uses CUDA.
  bool reachesRuntime(const clang::FunctionDecl *Function) {
    return usesRuntime(Function) || reaches(Function, true);
  }
  /// Whether it launches kernels, and in its own unit never allocates or
  /// copies.
  bool onlyLaunches(const clang::FunctionDecl *Function);
  const Outline &outlineOf(const clang::FunctionDecl *Function) {
    return Outlines.try_emplace(Function, Function).first->second;
  }

private:
  bool reaches(const clang::FunctionDecl *Function, bool AcrossUnits);

  Linker &Link;
  std::map<const clang::FunctionDecl *, Body> Known;
  std::map<const clang::FunctionDecl *, Outline> Outlines;
  std::map<const clang::FunctionDecl *,
           std::vector<const clang::FunctionDecl *>>
      Reachable;
  llvm::DenseMap<const clang::FunctionDecl *, bool> ReachesRuntime[2];
};

} // namespace cudamem

#endif
