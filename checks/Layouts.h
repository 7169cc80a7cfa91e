// Other layouts for a shared array, judged by replaying its requests.

#ifndef CUDAMEM_CHECKS_LAYOUTS_H
#define CUDAMEM_CHECKS_LAYOUTS_H

#include "analysis/facts/KernelFacts.h"

namespace cudamem {

struct Relayout {
  uint64_t RowBytes = 0;
  /// Bytes added to each row, or 0 for a swizzle.
  uint64_t PadBytes = 0;
  /// A swizzle XORs the row's number, over `RowsAlike` and modulo `Period`,
  /// into the column, counted in units of `UnitBytes`.
  uint64_t UnitBytes = 0, Period = 0, RowsAlike = 1;
  /// What the conflicted access then costs, as a multiple of its ideal.
  double RatioLeft = 1;

  Request apply(Request R) const;
};

/// What a new layout has to respect.
struct LayoutLimits {
  uint64_t SpareBytes = 0;
  /// A library reads the array as a matrix.
  bool IsMatrix = false;
  bool PrefersSwizzle = false;
};

/// The least padding, or else a swizzle, that rids \p Conflicted of its
/// conflict and lowers the cost of all accesses to its array together. One
/// that cures all of them is preferred. Failing that, the one that leaves the
/// access least wasteful.
std::optional<Relayout>
findRelayout(const Profile &Run, const Access &Conflicted, LayoutLimits Limits);

} // namespace cudamem

#endif
