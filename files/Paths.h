// Paths: as people type them, as reports hold them, and as people read them.

#ifndef CUDAMEM_FILES_PATHS_H
#define CUDAMEM_FILES_PATHS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace cudamem {

/// \p Path as seen from \p Directory, without `.` components.
std::string absoluteIn(llvm::StringRef Directory, llvm::StringRef Path);

/// Absolute and with symbolic links resolved, as far as the path exists.
std::string realPath(llvm::StringRef Path);

bool isWithin(llvm::StringRef Path, llvm::StringRef Dir);

/// The paths directly inside \p Dir, sorted. None if it cannot be read.
std::vector<std::string> entriesOf(const llvm::Twine &Dir);

bool holdsAny(llvm::StringRef Dir,
              std::initializer_list<llvm::StringRef> Names);

bool isRepository(llvm::StringRef Dir);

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
