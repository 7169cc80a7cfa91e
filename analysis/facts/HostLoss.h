#ifndef CUDAMEM_ANALYSIS_FACTS_HOSTLOSS_H
#define CUDAMEM_ANALYSIS_FACTS_HOSTLOSS_H

#include <cstdint>

namespace cudamem {

/// Where errors took statements out of host code, so that the absence of an
/// event proves nothing.
enum class HostLoss : uint8_t {
  None,
  /// A run that enters none of them has seen all that it does.
  InMarkedFunctions,
  Anywhere,
};

} // namespace cudamem

#endif
