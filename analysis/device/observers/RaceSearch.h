// From the uses of a block run to its races, leaving out what experts do on
// purpose.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_RACESEARCH_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_RACESEARCH_H

#include "analysis/device/observers/LaunchView.h"
#include "analysis/device/observers/Shadow.h"

namespace cudamem {

/// \p Uses are in the order of their making, warp after warp. With
/// \p Signals, threads hand each other flags, by fences or by waiting in loops.
void findRaces(const LaunchView &Launch, llvm::ArrayRef<OrderedUse> Uses,
               bool Signals, Profile &Out);

} // namespace cudamem

#endif
