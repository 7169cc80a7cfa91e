// What nvcc's host compiler tells a program about itself. The compiler is never
// run, since a project's files may name any program as one.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_HOSTCOMPILER_H
#define CUDAMEM_ANALYSIS_FRONTEND_HOSTCOMPILER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/VersionTuple.h"

#include <map>
#include <string>

namespace cudamem {

struct HostCompiler {
  bool IsClang = false;
  llvm::VersionTuple Version;
};

/// Judges from the name, link and installation of \p Program, which is given as
/// `-ccbin` takes it. One that is not installed is taken to go with the C++
/// library in \p HostDirs.
HostCompiler identifyHostCompiler(llvm::StringRef Program,
                                  llvm::ArrayRef<std::string> HostDirs);

/// Whether \p Flag chooses the host's instructions, as `-mavx2` does.
bool isProcessorFlag(llvm::StringRef Flag);

/// The macros, with their values, that such \p Flags add.
std::map<std::string, std::string>
processorMacros(llvm::ArrayRef<std::string> Flags);

} // namespace cudamem

#endif
