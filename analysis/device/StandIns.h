// Plausible values for integers that are unknown but the same in every lane.
//
// How a kernel uses one tells what is plausible. One that bounds a loop or
// guard, divides, or is the pitch in `row * n + col` is a size, and so large.
// One that only multiplies, as in `x[i * incx]`, may well be 1.

#ifndef CUDAMEM_ANALYSIS_DEVICE_STANDINS_H
#define CUDAMEM_ANALYSIS_DEVICE_STANDINS_H

#include "analysis/facts/KernelFacts.h"
#include "analysis/interpreter/Unknowns.h"

namespace cudamem {

enum class StandInMode {
  Typical,
  /// Whatever only multiplies is 1.
  UnitStrides,
  /// Every multiplier is odd, which spreads rows over the banks.
  OddPitches,
};

class StandIns {
public:
  /// Where a stand-in comes from: an AST node, and an offset within its value.
  using Origin = std::pair<const void *, int64_t>;

  StandInMode Mode = StandInMode::Typical;

  Value make(Origin From, int64_t Typical,
             llvm::function_ref<InputName()> Name);
  /// A value for data that a kernel loads. Each is larger than the last, so
  /// that a loaded range is not empty.
  int64_t nextLoaded() const { return TypicalSize * (Loads + 1); }
  Value makeLoaded(Origin From, int64_t Typical,
                   llvm::function_ref<InputName()> Name);

  /// Learns roles from one operation.
  void observe(Operator Op, const Value &L, const Value &R, Value &Result);
  void mark(Role Which, StandInSet Set);
  StandInSet those(Role Which, StandInSet Set) const {
    return Inputs.those(Which, Set);
  }
  bool has(Role Which, Origin From) const;
  /// Those of \p Set that may be 1.
  StandInSet strides(StandInSet Set) const {
    return those(Role::Factor, Set) & ~those(Role::Size, Set);
  }

  /// The first few of \p Set, with their values.
  std::vector<AssumedInput> describe(StandInSet Set) const;

private:
  struct Entry {
    Origin From;
    InputName Name;
    int64_t Typical;
  };

  Unknowns Inputs;
  /// For each symbol, from the first.
  std::vector<Entry> Entries;
  unsigned Loads = 0;
};

} // namespace cudamem

#endif
