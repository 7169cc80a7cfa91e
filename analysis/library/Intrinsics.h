// Warp-level operations that the intrinsics and cooperative groups share.

#ifndef CUDAMEM_ANALYSIS_LIBRARY_INTRINSICS_H
#define CUDAMEM_ANALYSIS_LIBRARY_INTRINSICS_H

#include "analysis/library/Models.h"

namespace cudamem {

/// A shuffle of the kind that \p Name ends in, within groups of \p Width lanes.
Value shuffle(Warp &W, const Call &C, llvm::StringRef Name, const Value &Given,
              const Value &Selector, int64_t Width);

} // namespace cudamem

#endif
