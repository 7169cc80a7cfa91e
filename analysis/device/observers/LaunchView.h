// What an observer may use besides its events.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_LAUNCHVIEW_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_LAUNCHVIEW_H

#include "analysis/device/DeviceObjects.h"
#include "analysis/device/Sampling.h"
#include "analysis/device/StandIns.h"
#include "analysis/interpreter/Wraps.h"

namespace cudamem {

struct LaunchView {
  Program &Source;
  const KernelInput &Input;
  const StandIns &Guesses;
  const DeviceObjects &Objects;
  const Wraps &Wrapped;
  Interest &Shown;
};

#define OBSERVER(Name)                                                         \
  std::unique_ptr<WarpObserver> observe##Name(const LaunchView &Launch);
#define BLOCK_OBSERVER(Name) OBSERVER(Name)
#include "analysis/device/observers/Observers.def"
/// Fills `Profile::FootprintDigest`.
std::unique_ptr<WarpObserver> observeFootprint(const LaunchView &Launch);
/// Writes down what `--trace` shows.
std::unique_ptr<WarpObserver> observeForTrace(const LaunchView &Launch);

} // namespace cudamem

#endif
