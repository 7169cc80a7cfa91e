// Chooses where host runs start, in the file and outside it, and runs them.

#ifndef CUDAMEM_ANALYSIS_HOSTENTRIES_H
#define CUDAMEM_ANALYSIS_HOSTENTRIES_H

#include "analysis/host/HostRun.h"

namespace cudamem {

/// Adds to \p Graphs what scenarios need.
HostCoverage runHost(Program &Source, HostLibrary &Library, LaunchQueue &Queue,
                     std::vector<InputGraph> &Graphs, Facts &Out);

} // namespace cudamem

#endif
