#ifndef CUDAMEM_ANALYSIS_FRONTEND_RESPELL_H
#define CUDAMEM_ANALYSIS_FRONTEND_RESPELL_H

#include "llvm/ADT/ArrayRef.h"

namespace cudamem {

/// Rewrites, in place, spellings that nvcc takes and Clang does not. Text
/// outside them keeps its line and column. A null byte must follow \p Text.
void respellForClang(llvm::MutableArrayRef<char> Text);

} // namespace cudamem

#endif
