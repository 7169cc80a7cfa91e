#ifndef CUDAMEM_TOOL_ENGINE_WORKERS_H
#define CUDAMEM_TOOL_ENGINE_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

namespace cudamem {

/// Calls \p Task with each index below \p Count, on \p Jobs threads (0 for one
/// per core) whose stacks suit deep recursion. Calls \p Crashed instead of
/// ending the process when a task crashes.
void runInParallel(
    size_t Count, unsigned Jobs, llvm::function_ref<void(size_t)> Task,
    llvm::function_ref<void(size_t, llvm::StringRef Why)> Crashed);

} // namespace cudamem

#endif
