// The macros that the build's compilers define for the user's code.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_BUILDMACROS_H
#define CUDAMEM_ANALYSIS_FRONTEND_BUILDMACROS_H

#include "analysis/frontend/CompileFlags.h"

namespace cudamem {

using MacroValues = std::map<std::string, std::string>;

/// Those that the toolkit's own headers need, for a virtual target.
MacroValues toolkitMacros(Target Arch, unsigned ToolkitVersion);

/// The others, which can wait until after the prelude.
MacroValues compilerMacros(const CompileFlags &Flags, unsigned ToolkitVersion,
                           llvm::ArrayRef<std::string> HostDirs);

} // namespace cudamem

#endif
