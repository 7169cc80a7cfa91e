// Operations that the intrinsics share with cooperative groups and inline PTX.

#ifndef CUDAMEM_ANALYSIS_LIBRARY_INTRINSICS_H
#define CUDAMEM_ANALYSIS_LIBRARY_INTRINSICS_H

#include "analysis/library/Models.h"

namespace cudamem {

/// A shuffle of the kind that \p Name ends in, within groups of \p Width lanes.
Value shuffle(WarpContext &W, const Call &C, llvm::StringRef Name,
              const Value &Given, const Value &Selector, int64_t Width);

struct CopyEnd {
  Value Address;
  const clang::Expr *Source;
};
/// Each lane reads \p SourceBytes of global memory, and stores them to shared
/// memory with zeros up to \p Bytes.
void copyAsync(WarpContext &W, const CopyEnd &To, const CopyEnd &From,
               int64_t Bytes, const Value &SourceBytes);

} // namespace cudamem

#endif
