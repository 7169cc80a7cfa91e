// A typical request for addresses that loaded data chooses.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_GATHERS_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_GATHERS_H

#include "analysis/device/WarpEvents.h"

namespace cudamem {

/// The lanes at random elements of the object, or in a row if one counter
/// numbers them. Absent unless each follows data of its own.
std::optional<Sample> typicalSample(const AccessEvent &E,
                                    const WarpPosition &By);

} // namespace cudamem

#endif
