// Turns the log of a run into facts that outlive the AST.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_ACCESSFACTS_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_ACCESSFACTS_H

#include "analysis/device/observers/AccessLog.h"
#include "analysis/device/observers/LaunchView.h"

namespace cudamem {

/// Fills in the profile's `Accesses` and `Shared`.
void describeAccesses(const LaunchView &Run, const AccessLog &Log,
                      Profile &Out);

} // namespace cudamem

#endif
