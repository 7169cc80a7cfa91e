#ifndef CUDAMEM_TOOL_FIX_DIFF_H
#define CUDAMEM_TOOL_FIX_DIFF_H

#include "files/EditSet.h"
#include "llvm/Support/raw_ostream.h"

namespace cudamem {

/// A patch with paths relative to \p Directory.
void writeDiff(const EditSet &All, Sources &Files, llvm::StringRef Directory,
               llvm::raw_ostream &OS);

} // namespace cudamem

#endif
