// Control flow as data. Lanes that a known condition separates share one path
// and differ in their mask. A condition that is unknown forks the path, and the
// forks merge where they meet again.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_PATH_H
#define CUDAMEM_ANALYSIS_INTERPRETER_PATH_H

#include "analysis/interpreter/Memory.h"

#include <optional>

namespace cudamem {

/// What a branch told the host run about a symbol. Paths share their older
/// ones.
struct PathFact : llvm::RefCountedBase<PathFact> {
  SymbolId Symbol = 0;
  int64_t Bits = 0;
  /// Otherwise the bits are only a better stand-in.
  bool Certain = false;
  unsigned Depth = 0;
  llvm::IntrusiveRefCntPtr<const PathFact> Older;
};

/// What the branches that led to a point leave in doubt.
struct PathDoubt {
  /// How many branches went against the stand-ins to get here.
  unsigned Detours = 0;
  /// The stand-ins that those branches contradict.
  StandInSet Contradicted = 0;
  /// Data that we cannot see decides which of the active lanes get here.
  bool Uncertain = false;
  /// A call has failed, and no path on which none has failed has joined this
  /// one.
  bool Failed = false;
  /// It returns after that. The caller goes on with the values of the paths
  /// that worked, or every function that checks its calls would leave only
  /// doubt.
  bool GivesUp = false;
};

struct Path : PathDoubt {
  Memory Held;
  LaneMask Active = 0;
  llvm::IntrusiveRefCntPtr<const PathFact> Facts = nullptr;

  PathDoubt &doubt() { return *this; }
};

/// A point that jumps lead to: the end of a function, loop or switch, or a
/// label.
struct Join {
  size_t StackSize = 0, Cleanups = 0;
  uint64_t ForksBefore = 0;
  /// Outer joins have lower numbers.
  uint64_t Serial = 0;
  /// Lanes that wait in the current path, which masks them.
  LaneMask Parked = 0;
  std::optional<Path> Saved;
};

/// The lanes that may take each side of a branch. A lane in both forks the
/// path.
struct Split {
  LaneMask True = 0, False = 0;
  /// The side that the stand-ins would take.
  bool Likely = true;
};

} // namespace cudamem

#endif
