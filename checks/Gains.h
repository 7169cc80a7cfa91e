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
};

KernelGain gainFrom(const Facts &All, const Profile &Run, const Mended &Cause);

/// Gives the finding its worth, and a note that says it. \p Cause tells it from
/// the kernel's others.
void state(Draft Finding, const Facts &All, const Profile &Run,
           const KernelGain &Gained, llvm::StringRef Cause);

} // namespace cudamem

#endif
