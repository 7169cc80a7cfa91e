// What the parts of the observer share about the calls that they are told of.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_CALLS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_OBSERVER_CALLS_H

#include <cstdint>
#include <cstdlib>
#include <cupti.h>
#include <string>

namespace cudamem {

/// What this run does beyond logging: "marks", "order", "watches" or nothing.
inline std::string observerMode() {
  const char *Mode = std::getenv("CUDAMEM_MODE");
  return Mode ? Mode : "";
}

inline uint64_t addressOf(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

template <class Parameters>
const Parameters &parameters(const CUpti_CallbackData &Data) {
  return *static_cast<const Parameters *>(Data.functionParams);
}

} // namespace cudamem

#endif
