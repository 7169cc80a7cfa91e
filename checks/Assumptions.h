// Words for what a figure takes for granted.

#ifndef CUDAMEM_CHECKS_ASSUMPTIONS_H
#define CUDAMEM_CHECKS_ASSUMPTIONS_H

#include "analysis/facts/KernelFacts.h"

namespace cudamem {

/// Such as ", assuming 'n' is 1024, unless 'incx' is 1"; or "".
std::string assumptionsText(const Access &A);

} // namespace cudamem

#endif
