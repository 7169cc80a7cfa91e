// What a kernel may write, from a walk of all its code. Sampled warps cannot
// tell this: a missed write would make a needed copy look needless.

#ifndef CUDAMEM_ANALYSIS_HOST_KERNELEFFECTS_H
#define CUDAMEM_ANALYSIS_HOST_KERNELEFFECTS_H

#include "analysis/host/FullWrites.h"
#include "analysis/sites/Program.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace cudamem {

struct KernelEffects {
  /// What it may write through, at any depth: parameters by their place, and
  /// globals by `linkName`.
  llvm::DenseSet<unsigned> WrittenParameters;
  llvm::StringSet<> WrittenGlobals;
  std::vector<FullWrite> Filled;
  /// It writes through some pointer, if only a local one.
  bool Writes = false;
  /// Another target runs other code, which may write all that is not `const`.
  bool DependsOnTarget = false;
  /// It reads pointers from memory, which may lead where the host lost sight.
  bool LoadsPointers = false;
  /// It writes pointers to memory, where a later kernel may find them.
  bool StoresPointers = false;
  /// It casts `const` away, so that proves nothing.
  bool DropsConst = false;
  /// It writes through an address of unknown origin, or calls unseen code.
  bool WritesAnywhere = false;

  static KernelEffects ofUnseenKernel() {
    KernelEffects Anything;
    Anything.LoadsPointers = Anything.StoresPointers = Anything.DropsConst =
        Anything.WritesAnywhere = true;
    return Anything;
  }
};

KernelEffects findEffects(Program &Source, const clang::FunctionDecl *Kernel);

} // namespace cudamem

#endif
