// What the verdicts on recorded addresses have in common.

#ifndef CUDAMEM_RUNTIME_VERIFY_VERDICTS_TRACES_H
#define CUDAMEM_RUNTIME_VERIFY_VERDICTS_TRACES_H

#include "runtime-verify/verdicts/Evidence.h"

namespace cudamem {

constexpr const char *FromMemory =
    "the address depends on memory, whose contents the probe makes up";

/// Such as " with the assumed launch"; empty for the launch as it is written.
std::string launchText(const Evidence &E);

/// Why the program may take paths that the traced blocks did not; null if it
/// cannot.
const char *doubtAboutPaths(const Evidence &E);

/// \p V if the trace covered all that the finding may be about.
Verification ifComplete(const Evidence &E, Verification V,
                        bool NeedsEveryRequest);

/// The verdict when no request of the access was recorded.
Verification unreached(const Evidence &E);

} // namespace cudamem

#endif
