// The commands in the build.ninja that PyTorch writes for an extension.

#ifndef CUDAMEM_TOOL_ENGINE_NINJAFILE_H
#define CUDAMEM_TOOL_ENGINE_NINJAFILE_H

#include "tool/engine/Database.h"

namespace cudamem {

constexpr llvm::StringLiteral NinjaName = "build.ninja";

/// The file of any other generator gives no commands.
Database parseTorchNinja(llvm::StringRef Text, llvm::StringRef Path);

} // namespace cudamem

#endif
