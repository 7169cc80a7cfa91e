// Proves from their formulas that one size passes another, whatever the
// unknowns in them are.

#ifndef CUDAMEM_ANALYSIS_HOST_EXCESS_H
#define CUDAMEM_ANALYSIS_HOST_EXCESS_H

#include "analysis/interpreter/Unknowns.h"

namespace cudamem {

struct Excess {
  /// An example.
  llvm::SmallVector<std::pair<SymbolId, int64_t>> Values;
  int64_t Used = 0, Room = 0;
};

/// Absent unless both rest on the same unknowns, and \p Used is larger for all
/// the small, large and mixed values that are tried, and the example leads down
/// \p Path.
std::optional<Excess> findExcess(const Unknowns &Names, const Value &Used,
                                 const Value &Room, const PathFact *Path);

} // namespace cudamem

#endif
