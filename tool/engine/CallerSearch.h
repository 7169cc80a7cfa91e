// Climbs from a file's functions to where a run should start.

#ifndef CUDAMEM_TOOL_ENGINE_CALLERSEARCH_H
#define CUDAMEM_TOOL_ENGINE_CALLERSEARCH_H

#include "tool/engine/ProjectIndex.h"

namespace cudamem {

/// \p Functions are defined in \p File or its headers.
Callers findCallers(ProjectIndex &Index, const std::string &File,
                    llvm::ArrayRef<FunctionName> Functions);

} // namespace cudamem

#endif
