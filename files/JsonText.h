#ifndef CUDAMEM_FILES_JSONTEXT_H
#define CUDAMEM_FILES_JSONTEXT_H

#include "llvm/Support/JSON.h"

namespace cudamem {

/// LLVM's JSON parser recurses without a limit, so ask this first.
bool nestsTooDeeply(llvm::StringRef Json);

/// Parses a file that people may have saved or edited.
llvm::Expected<llvm::json::Value> parseSavedJson(llvm::StringRef Bytes);

} // namespace cudamem

#endif
