// Runs entry points again with concrete inputs, for the faults that unknown
// sizes hide.

#ifndef CUDAMEM_ANALYSIS_SCENARIOS_H
#define CUDAMEM_ANALYSIS_SCENARIOS_H

#include "analysis/device/WarpContext.h"
#include "analysis/host/HostRun.h"

namespace cudamem {

struct ScenarioTools {
  Program &Device, &Host;
  DeviceLibrary &DeviceModels;
  HostLibrary &HostModels;
  LaunchQueue &Queue;
};

/// Fills in the `Scenarios` of each inquiry.
void runScenarios(const ScenarioTools &With, Facts &Out);

} // namespace cudamem

#endif
