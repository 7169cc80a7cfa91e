// C and C++ files that call the CUDA runtime. Each is parsed as if it were
// CUDA, which its build does not promise to work, so what that loses is a note
// on coverage and no error.

#ifndef CUDAMEM_TOOL_ENGINE_HOSTCODE_H
#define CUDAMEM_TOOL_ENGINE_HOSTCODE_H

#include "findings/Report.h"
#include "llvm/ADT/StringRef.h"

namespace cudamem {

/// A null byte must follow \p Text.
bool callsRuntime(llvm::StringRef Text);
/// Whether it does that, or holds device code.
bool usesCuda(llvm::StringRef Text);

/// Whether \p Text would be another program if it were compiled as CUDA.
bool testsForCudaCompiler(llvm::StringRef Text);

/// Leaves in \p Result what holds for \p File as a host file.
void keepHostResults(Report &Result, const std::string &File);

} // namespace cudamem

#endif
