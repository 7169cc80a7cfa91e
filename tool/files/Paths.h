// Between the absolute paths of reports and those that people read and type.

#ifndef CUDAMEM_TOOL_FILES_PATHS_H
#define CUDAMEM_TOOL_FILES_PATHS_H

#include "analysis/frontend/SourceFiles.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace cudamem {

/// Relative to \p Directory when it lies under it, otherwise unchanged.
llvm::StringRef shortPath(llvm::StringRef Path, llvm::StringRef Directory);

std::string percentEncoded(llvm::StringRef Text,
                           llvm::function_ref<bool(char)> IsSpecial);

/// Percent-encoded, with its slashes kept.
std::string uriPath(llvm::StringRef Path);

/// The top of the git work tree that holds \p Directory, or else itself.
std::string repositoryRoot(llvm::StringRef Directory);

} // namespace cudamem

#endif
