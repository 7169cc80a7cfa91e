// Experts load before they test, as a branch around a load costs more.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_DISCARDS_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_DISCARDS_H

#include "analysis/device/WarpEvents.h"

namespace cudamem {

/// Whether the load only fills a variable that is used under later conditions,
/// or in part.
bool mayBeDiscarded(const AccessSource &Load);

} // namespace cudamem

#endif
