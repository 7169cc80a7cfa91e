// Host loops. Short ones are run as they are. For the rest, a few real
// iterations are followed by abstract ones, in which all that changes is
// unknown, until nothing new changes. The last of those stands for every later
// iteration.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTLOOP_H
#define CUDAMEM_ANALYSIS_HOST_HOSTLOOP_H

#include "analysis/host/Runtime.h"

namespace cudamem {

void runHostLoop(const Loop &L, Interpreter &Runner, Runtime &Cuda);

} // namespace cudamem

#endif
