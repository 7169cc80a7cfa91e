// Decides which shared arrays may have their rows lengthened. That must change
// nothing but their layout, whatever the macros, target or instantiation.

#ifndef CUDAMEM_ANALYSIS_SITES_PADDING_H
#define CUDAMEM_ANALYSIS_SITES_PADDING_H

#include "analysis/facts/Facts.h"
#include "analysis/sites/Program.h"

namespace cudamem {

/// Sets `MayBePadded` for the kernels' arrays that have a conflict. It needs
/// the runs of the host and of all kernels.
void findPaddableArrays(Program &Source, Facts &Out);

} // namespace cudamem

#endif
