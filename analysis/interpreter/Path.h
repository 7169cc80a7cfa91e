// Control flow as data. Lanes that a known condition separates share one path
// and differ in their mask. A condition that is unknown forks the path, and the
// forks merge where they meet again.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_PATH_H
#define CUDAMEM_ANALYSIS_INTERPRETER_PATH_H

#include "analysis/interpreter/Memory.h"

#include <optional>

namespace cudamem {

using OriginSet = uint16_t;

/// What a branch told the host run about a symbol. Paths share their older
/// ones.
struct PathFact : llvm::RefCountedBase<PathFact> {
  SymbolId Symbol = 0;
  int64_t Bits = 0;
  /// Otherwise the bits are only a better stand-in.
  bool Certain = false;
  unsigned Depth = 0;
  /// The origins of its symbol and of all older ones.
  OriginSet Mentions = 0;
  llvm::IntrusiveRefCntPtr<const PathFact> Older;
};

/// The latest about \p Symbol, from \p Newest back, or null.
const PathFact *factAbout(SymbolId Symbol, const PathFact *Newest);

/// What the branches that led to a point leave in doubt.
struct PathDoubt {
  /// How many branches went against the stand-ins to get here.
  unsigned UnlikelyBranches = 0;
  /// The stand-ins that those branches contradict.
  StandInSet Contradicted = 0;
  DoubtSet Reasons;
};

/// One way through the program. Only `State` changes one.
class Path {
public:
  LaneMask active() const { return Active; }
  const PathDoubt &doubt() const { return Doubted; }
  const Memory &memory() const { return Held; }

private:
  friend class State;

  Memory Held;
  LaneMask Active = 0;
  PathDoubt Doubted;
  llvm::IntrusiveRefCntPtr<const PathFact> Facts = nullptr;
  /// It returns after a call has failed.
  bool GivesUp = false;
};

/// Paths that wait, joined, for the run to get to where they went.
struct WaitingPaths {
  Path Joined;
  /// The latest of them. What the next one shares with it is already joined.
  Path Latest;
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
  std::optional<WaitingPaths> Saved;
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
