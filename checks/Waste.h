// What the checks of wasteful accesses share: which ones count, and how much.

#ifndef CUDAMEM_CHECKS_WASTE_H
#define CUDAMEM_CHECKS_WASTE_H

#include "checks/Gains.h"

namespace cudamem {

struct Wasteful {
  const Profile &Run;
  const Access &Made;
  /// From mending it and the kernel's other wasteful accesses to its array.
  KernelGain Gained;
  /// That is worth it for every plausible value, and this has a real part in
  /// it.
  bool Matters;
  /// The cost of its worst request.
  Cost Worst;
};

/// The costliest run of each access to \p In that takes about twice its ideal
/// or more.
std::vector<Wasteful> wastefulAccesses(const Facts &All, Space In);

/// The distance between neighbouring lanes, where most agree on one.
std::optional<int64_t> laneStride(const Request &R);

/// Adds the witness, the assumptions, the gain and the launch.
void finish(Draft Finding, const Facts &All, const Wasteful &W);

} // namespace cudamem

#endif
