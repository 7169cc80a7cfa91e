// From a launch to the figures that a profiler would show for it.

#ifndef CUDAMEM_ANALYSIS_DEVICE_PROFILER_H
#define CUDAMEM_ANALYSIS_DEVICE_PROFILER_H

#include "analysis/device/WarpContext.h"
#include "analysis/facts/AnalysisOptions.h"

namespace cudamem {

/// Fills in what the host code did not show, from the settings or else with
/// usual values. An axis of 0 and a missing slot are unknown.
void completeInput(Program &Source, const Kernel &Described, KernelInput &Input,
                   const AnalysisOptions &Options);

/// Adds to \p Result what a block run shows, and its steps.
void searchBlock(Program &Source, DeviceLibrary &Library,
                 const KernelInput &Input, Profile &Result);

/// Runs as many warps as fit in about \p Effort steps, and at least one.
/// Profiles for other plausible arguments, which show more, go to \p Variants.
Profile profileKernel(Program &Source, DeviceLibrary &Library,
                      const KernelInput &Input, uint64_t Effort, bool Traces,
                      std::vector<Profile> &Variants);

/// For a block that we assumed, adds only the missing barriers that show with
/// two warps as well. \p IsBounded: the kernel has `__launch_bounds__`.
void searchAssumedBlock(Program &Source, DeviceLibrary &Library,
                        const KernelInput &Input, bool IsBounded,
                        Profile &Result);

Footprint footprintOf(Program &Source, DeviceLibrary &Library,
                      const KernelInput &Input);

} // namespace cudamem

#endif
