#ifndef CUDAMEM_FILES_WHOLEFILE_H
#define CUDAMEM_FILES_WHOLEFILE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace cudamem {

/// Whether \p Path is "-", a device or a pipe, where a write replaces nothing.
bool isStream(llvm::StringRef Path);

/// Reads \p Path, or standard input for "-".
llvm::Expected<std::string> readWholeFile(llvm::StringRef Path);

/// Replaces \p Path at once, keeping its permissions and any symbolic link to
/// it. After a failure or an interrupt the old contents are still there.
llvm::Error writeWholeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Replaces \p Path with what \p Update makes of its contents, which are empty
/// for a new file. Processes that do so at the same time take turns.
llvm::Error updateWholeFile(
    llvm::StringRef Path,
    llvm::function_ref<llvm::Expected<std::string>(llvm::StringRef)> Update);

} // namespace cudamem

#endif
