// The checks on inputs that only some paths read, as in
// `if (argc > 1) { n = atoi(argv[1]); if (n > 128) return 1; }`. A path forgets
// them where it meets the others, yet each value that gets further has passed.

#ifndef CUDAMEM_ANALYSIS_HOST_OPTIONALINPUTS_H
#define CUDAMEM_ANALYSIS_HOST_OPTIONALINPUTS_H

#include "analysis/interpreter/Unknowns.h"
#include "llvm/ADT/MapVector.h"

namespace cudamem {

class OptionalInputs {
public:
  /// A symbol, and the value that it must have.
  using Check = std::pair<SymbolId, int64_t>;
  using Checks = llvm::SmallVector<Check, 2>;

  OptionalInputs(const State &Now, const Unknowns &Names)
      : Now(Now), Names(Names) {}

  /// The current path reads \p Input.
  void read(SymbolId Input);
  /// See `Lattice::forgot`.
  void forgot(const PathFact *Newest, const PathFact *Kept);
  /// Those of each input whose branch has been left.
  auto checks() const { return llvm::make_second_range(Passed); }

private:
  /// Those on \p Input, from \p Newest back to where it was read.
  Checks checksOn(SymbolId Input, const PathFact *Newest,
                  const PathFact *AtRead) const;

  struct Branch {
    /// Keeps the address in use.
    llvm::IntrusiveRefCntPtr<const PathFact> Fact;
    llvm::SmallVector<SymbolId, 2> Inputs;
  };
  const State &Now;
  const Unknowns &Names;
  llvm::DenseSet<SymbolId> Read;
  /// By the newest fact at each input's first read.
  llvm::DenseMap<const PathFact *, Branch> Branches;
  llvm::MapVector<SymbolId, Checks> Passed;
};

} // namespace cudamem

#endif
