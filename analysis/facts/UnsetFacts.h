// Where the host hands over memory that nothing has written.

#ifndef CUDAMEM_ANALYSIS_FACTS_UNSETFACTS_H
#define CUDAMEM_ANALYSIS_FACTS_UNSETFACTS_H

#include "analysis/facts/HostFacts.h"

namespace cudamem {

struct UnsetUse : Event {
  enum Kind : uint8_t { Launch, Copy, Free };
  Kind Is = Launch;
  Buffer Target;
  /// Nothing has written the bytes from here on.
  uint64_t SetBytes = 0;
  /// For a launch: indices into the launches, and that launch's buffers.
  unsigned LaunchIndex = 0, BufferIndex = 0;
  /// For a copy or free, the function.
  std::string Callee;
};

} // namespace cudamem

#endif
