#ifndef CUDAMEM_ANALYSIS_DEVICE_UNSEENCALLS_H
#define CUDAMEM_ANALYSIS_DEVICE_UNSEENCALLS_H

#include "analysis/device/WarpContext.h"

namespace cudamem {

/// What a warp assumes of a function whose body it cannot run.
Value assumeUnseenCall(WarpContext &W, Call &C);

} // namespace cudamem

#endif
