#ifndef CUDAMEM_TOOL_DRIVER_LINT_H
#define CUDAMEM_TOOL_DRIVER_LINT_H

#include "tool/driver/Deliver.h"

namespace cudamem {

/// Analyses the files that \p Line names and reports on them.
llvm::Expected<ExitStatus> lint(const CommandLine &Line);

} // namespace cudamem

#endif
