// The flags that PyTorch adds when it builds an extension.

#ifndef CUDAMEM_TOOL_ENGINE_TORCHFLAGS_H
#define CUDAMEM_TOOL_ENGINE_TORCHFLAGS_H

#include "llvm/Support/VirtualFileSystem.h"

namespace cudamem {

/// Whether `#include <Name>` asks for a header that comes with PyTorch.
bool isTorchHeader(llvm::StringRef Name);

/// For a file of the project in \p Root. None if PyTorch is not installed.
std::vector<std::string> torchFlags(llvm::StringRef Root,
                                    llvm::vfs::FileSystem &Files);

} // namespace cudamem

#endif
