// What a kernel may write, from a walk of all its code. Sampled warps cannot
// tell this: a missed write would make a needed copy look needless.

#ifndef CUDAMEM_ANALYSIS_HOST_KERNELEFFECTS_H
#define CUDAMEM_ANALYSIS_HOST_KERNELEFFECTS_H

#include "analysis/sites/Program.h"
#include "llvm/ADT/DenseSet.h"

namespace cudamem {

struct KernelEffects {
  /// Parameters and globals through which it may write, at any depth.
  llvm::DenseSet<const clang::Decl *> Written;
  /// It reads pointers from memory, which may lead where the host lost sight.
  bool LoadsPointers = false;
  /// It writes pointers to memory, where a later kernel may find them.
  bool StoresPointers = false;
  /// It casts `const` away, so that proves nothing.
  bool DropsConst = false;
  /// It writes through an address of unknown origin, or calls unseen code.
  bool WritesAnywhere = false;
};

KernelEffects findEffects(Program &Source, const clang::FunctionDecl *Kernel);

} // namespace cudamem

#endif
