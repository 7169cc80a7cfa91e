// Why a value or a path may not be what the running program has. A doubt
// belongs to the value or path that it is about, and ends with it.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_DOUBT_H
#define CUDAMEM_ANALYSIS_INTERPRETER_DOUBT_H

#include "llvm/Support/raw_ostream.h"

namespace cudamem {

enum class Doubt : uint8_t {
  /// A pointer may be null, or equal to one into another object.
  Target,
  /// A stand-in chose the path. A value that is stored there keeps this doubt.
  Guess,
  /// Data that we cannot see decides which lanes take the path. It ends with
  /// the branch, loop or function that raised it.
  Data,
  /// A loaded flag decides whether the whole warp takes the path.
  Flag,
  /// Iterations were skipped on the path, which may have left wrong values.
  SkippedIterations,
  /// The host's path has met code that may have used the CUDA runtime unseen.
  UnseenCode,
  /// A call has failed on the path. It ends where any other path joins.
  FailedCall,
};

class DoubtSet {
public:
  bool has(Doubt Which) const { return Bits & bitOf(Which); }
  bool empty() const { return !Bits; }
  void addIf(Doubt Which, bool Holds) { Bits |= Holds ? bitOf(Which) : 0; }
  void set(Doubt Which, bool Holds) {
    Bits &= ~bitOf(Which);
    addIf(Which, Holds);
  }
  void add(DoubtSet Others) { Bits |= Others.Bits; }
  bool operator==(const DoubtSet &) const = default;

private:
  static constexpr uint8_t bitOf(Doubt Which) { return 1U << unsigned(Which); }
  uint8_t Bits = 0;
};

/// Each doubt's name, after a space.
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, DoubtSet Doubts);

} // namespace cudamem

#endif
