// How fast the commonest GPU of each target is, by its maker's figures.

#ifndef CUDAMEM_ANALYSIS_HARDWARE_RATES_H
#define CUDAMEM_ANALYSIS_HARDWARE_RATES_H

#include "analysis/hardware/Target.h"

namespace cudamem {

struct Rates {
  unsigned Capability;
  double Multiprocessors;
  /// In a nanosecond.
  double Cycles, MemoryBytes, LinkBytes;
  double CacheMebibytes;
};

/// Those of the newest target up to \p For, or of the oldest.
const Rates &ratesOf(const Target &For);

} // namespace cudamem

#endif
