// What each `action` of a probe does on the GPU.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PROBES_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PROBES_H

#include "runtime-verify/probes/runner/Launch.h"

namespace cudamem {

/// "count", "reuse", "race", "bounds", "alignment", "lanes", "arrivals" and
/// "unset": runs the instrumented kernel.
void traceKernel(Gpu &G);

/// Times the kernel against its fixed version if there is one, or else one of
/// the recorded requests against an ideal one.
void timeAccess(Gpu &G, Launch &L);

/// Reports whether the two give the same outputs, and their times.
void compareWithFix(Gpu &G, Launch &L);

/// "opt-in" and "launch": tries what the program does, then the remedy.
void tryLimits(Gpu &G);

/// "peer": launches across two GPUs, with the remedy and without.
void tryPeerAccess(Gpu &G);

/// "copy": times a copy of the finding's size and direction.
void timeCopy(Gpu &G);

} // namespace cudamem

#endif
