// Finds every launch, copy and barrier in the user's code, and how far the runs
// judged each.

#ifndef CUDAMEM_ANALYSIS_SITECOVERAGE_H
#define CUDAMEM_ANALYSIS_SITECOVERAGE_H

#include "analysis/facts/Facts.h"
#include "analysis/host/HostCoverage.h"
#include "analysis/sites/Program.h"

namespace cudamem {

void noteSites(Program &Source, Program &HostView, const HostCoverage &Host,
               Facts &Out);
/// For a site that only run-time sizes kept from being judged, takes what the
/// scenarios made of it.
void creditScenarios(Facts &Out);

} // namespace cudamem

#endif
