// The spellings of the flags that are understood.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_FLAGREADER_H
#define CUDAMEM_ANALYSIS_FRONTEND_FLAGREADER_H

#include "analysis/frontend/CompileFlags.h"

namespace cudamem {

/// Adds to \p Flags what \p Arguments say. With \p HasLists, commas separate
/// values, as they do for nvcc.
void readFlags(CompileFlags &Flags, llvm::ArrayRef<std::string> Arguments,
               llvm::StringRef Directory, llvm::vfs::FileSystem &Files,
               bool HasLists);

} // namespace cudamem

#endif
