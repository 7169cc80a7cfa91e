#ifndef CUDAMEM_ANALYSIS_FRONTEND_RESPONSEFILES_H
#define CUDAMEM_ANALYSIS_FRONTEND_RESPONSEFILES_H

#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace cudamem {

/// Replaces `@FILE` and nvcc's `--options-file FILE,...` with the arguments in
/// those files, at any depth. Fails for a file that is missing or names itself.
llvm::Expected<std::vector<std::string>>
expandResponseFiles(llvm::ArrayRef<std::string> Arguments,
                    llvm::StringRef Directory, llvm::vfs::FileSystem &Files);

} // namespace cudamem

#endif
