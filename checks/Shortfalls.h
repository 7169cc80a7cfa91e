#ifndef CUDAMEM_CHECKS_SHORTFALLS_H
#define CUDAMEM_CHECKS_SHORTFALLS_H

#include "analysis/facts/Facts.h"

namespace cudamem {

/// Puts into words what the analysis did not follow or use.
Skipped describe(const Shortfall &Left);

} // namespace cudamem

#endif
