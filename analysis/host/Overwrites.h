// Whether a launch fills a range that a copy has brought.

#ifndef CUDAMEM_ANALYSIS_HOST_OVERWRITES_H
#define CUDAMEM_ANALYSIS_HOST_OVERWRITES_H

#include "analysis/host/FullWrites.h"
#include "analysis/host/LaunchRecorder.h"

namespace cudamem {

/// \p Bytes count from where the parameter of \p Write points.
bool fills(const Unknowns &Names, const RecordedLaunch &Launch,
           const FullWrite &Write, const Value &Bytes);

} // namespace cudamem

#endif
