#ifndef CUDAMEM_FILES_WHOLEFILE_H
#define CUDAMEM_FILES_WHOLEFILE_H

#include "llvm/Support/Error.h"

namespace cudamem {

/// Reads \p Path, or standard input for "-".
llvm::Expected<std::string> readWholeFile(llvm::StringRef Path);

/// Replaces \p Path at once, keeping its permissions and any symbolic link to
/// it. After a failure or an interrupt the old contents are still there.
llvm::Error writeWholeFile(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace cudamem

#endif
