// Plausible values for integers that are unknown but the same in every lane.
//
// How a kernel uses one tells what is plausible. One that bounds a loop or
// guard, divides, or is the pitch in `row * n + col` is a size, and so large.
// One that only multiplies, as in `x[i * incx]`, may well be 1.

#ifndef CUDAMEM_ANALYSIS_DEVICE_STANDINS_H
#define CUDAMEM_ANALYSIS_DEVICE_STANDINS_H

#include "analysis/interpreter/Arithmetic.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <string>
#include <vector>

namespace cudamem {

enum class Variation {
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

  Variation Mode = Variation::Typical;

  Value make(Origin From, int64_t Typical,
             llvm::function_ref<std::string()> Name);
  /// A value for data that a kernel loads. Each is larger than the last, so
  /// that a loaded range is not empty.
  int64_t nextLoaded() const { return TypicalSize * (Loads + 1); }
  Value makeLoaded(Origin From, int64_t Typical,
                   llvm::function_ref<std::string()> Name);
  StandInSet loaded(StandInSet Set) const { return Set & Loaded; }
  StandInSet outgrown(StandInSet Set) const { return Set & Outgrown; }

  /// Learns roles from one operation.
  void observe(Operator Op, const Value &L, const Value &R, Value &Result);
  void markAsSizes(StandInSet Set);
  /// They may do as sizes, but not as the magic numbers of a fast division.
  void markAsUnreliable(StandInSet Set) { Unreliable |= Set; }
  /// The host code shows nothing of how large they are.
  void markAsPassedOn(StandInSet Set) { PassedOn |= Set; }
  StandInSet passedOn(StandInSet Set) const { return Set & PassedOn; }
  /// Those of \p Set that change how lanes lie relative to each other.
  StandInSet shapers(StandInSet Set) const { return Set & Shapers; }
  /// Whether it masks an index, as the size of a group of threads does.
  bool isMask(Origin From) const;
  /// Those of \p Set that may be 1.
  StandInSet strides(StandInSet Set) const { return Set & Factors & ~Sizes; }
  StandInSet factors(StandInSet Set) const { return Set & Factors; }

  /// Such as "'m' or 'n'".
  std::string names(StandInSet Set) const;
  /// Such as "'m' is 1024 and 'n' is 1024".
  std::string values(StandInSet Set) const;

private:
  struct Entry {
    std::string Name;
    int64_t Typical;
  };
  std::vector<const Entry *> listed(StandInSet Set) const;

  std::vector<Entry> Entries;
  llvm::DenseMap<Origin, unsigned> Indices;
  StandInSet Sizes = 0, Factors = 0, Shapers = 0, Masks = 0, Unreliable = 0;
  StandInSet Loaded = 0, PassedOn = 0;
  /// Those that an operation has shown to be larger than their values.
  StandInSet Outgrown = 0;
  unsigned Loads = 0;
};

} // namespace cudamem

#endif
