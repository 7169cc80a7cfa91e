#ifndef CUDAMEM_ANALYSIS_DEVICE_KERNELINPUT_H
#define CUDAMEM_ANALYSIS_DEVICE_KERNELINPUT_H

#include "analysis/facts/KernelFacts.h"
#include "analysis/interpreter/Unknowns.h"
#include "clang/AST/Decl.h"

namespace cudamem {

/// A launch, and how much of it the host code really shows.
struct KernelInput {
  const clang::FunctionDecl *Kernel = nullptr;
  LaunchWitness Launch;
  /// Bit 0, 1 or 2: the x, y or z is a guess.
  unsigned AssumedBlockAxes = 0, AssumedGridAxes = 0;
  bool IsDynamicSharedKnown = false;
  /// The most that the target's compiler moves to or from global memory at
  /// once.
  unsigned WidestGlobalAccess = MaxAccessBytes;
  /// What the host code does with a stand-in that it passes.
  struct SlotRole {
    unsigned Parameter, Offset;
    Role Played;
  };
  std::vector<SlotRole> Roles;
  /// A pointer that the host stored in a buffer.
  struct Link {
    unsigned From;
    int64_t Offset;
    unsigned To;
    int64_t Into;
  };
  std::vector<Link> Links;
  /// An integer that the host put in constant memory.
  struct Constant {
    /// Where it is first declared, which is the same in the host's own parse.
    Place Variable;
    int64_t Offset, Bytes, Bits;
  };
  std::vector<Constant> Constants;
  /// The kernel has had its share of runs, and this is only to look for faults.
  bool IsExtra = false;

  bool hasSizedBuffers() const {
    return llvm::any_of(Launch.Buffers,
                        [](const BufferUse &B) { return B.Bytes.has_value(); });
  }
};

} // namespace cudamem

#endif
