// The flags that PyTorch adds when it builds an extension.

#ifndef CUDAMEM_TOOL_ENGINE_TORCHFLAGS_H
#define CUDAMEM_TOOL_ENGINE_TORCHFLAGS_H

#include "llvm/Support/VirtualFileSystem.h"

#include <optional>

namespace cudamem {

/// Whether `#include <Name>` asks for a header that comes with PyTorch.
bool isTorchHeader(llvm::StringRef Name);

class TorchFlags {
public:
  /// For the project in \p Root, whose setup.py is only read as text.
  TorchFlags(llvm::StringRef Root, llvm::vfs::FileSystem &Files);

  bool buildsExtensions() const;
  /// None if PyTorch is not installed.
  std::vector<std::string> forFile(llvm::StringRef File);

private:
  std::vector<std::string> ofInstallation() const;

  std::string Root, Setup;
  llvm::vfs::FileSystem &Files;
  std::optional<std::vector<std::string>> Common;
};

} // namespace cudamem

#endif
