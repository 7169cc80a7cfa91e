#ifndef CUDAMEM_TOOL_FILES_JSONTEXT_H
#define CUDAMEM_TOOL_FILES_JSONTEXT_H

#include "llvm/ADT/StringRef.h"

namespace cudamem {

/// LLVM's JSON parser recurses without a limit, so ask this first.
bool nestsTooDeeply(llvm::StringRef Json);

} // namespace cudamem

#endif
