// What mending one cause in a kernel is worth, and whether that makes a
// warning.

#ifndef CUDAMEM_CHECKS_GAINS_H
#define CUDAMEM_CHECKS_GAINS_H

#include "checks/Findings.h"
#include "checks/TimeModel.h"

namespace cudamem {

struct KernelGain {
  /// With this cause alone mended, and with every wasteful access too.
  double Alone = 1, WithOthers = 1;
  double Nanoseconds = 0;
  Size Taken = Size::AsLaunched;
  bool IsWorthIt = false;
  /// The figures are for a warp that shares its rows.
  bool SharesRows = false;
};

KernelGain gainFrom(const Facts &All, const Profile &Run, const Mended &Cause);

/// From sharing all the launch's long rows, if that is worth it. With too few
/// warps it is slower than before, so the launch has to be known.
std::optional<KernelGain> gainFromSharing(const Facts &All, const Profile &Run);

/// Gives the finding its worth, and a note that says it. \p Cause tells it from
/// the kernel's others.
void state(Draft Finding, const Facts &All, const Profile &Run,
           const KernelGain &Gained, llvm::StringRef Cause);

} // namespace cudamem

#endif
