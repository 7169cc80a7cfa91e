// Sends the results to the report file and the terminal, and gives their
// status.

#ifndef CUDAMEM_TOOL_DRIVER_DELIVER_H
#define CUDAMEM_TOOL_DRIVER_DELIVER_H

#include "files/EditSet.h"
#include "tool/driver/CommandLine.h"

namespace cudamem {

enum ExitStatus { Clean = 0, FoundFaults = 1, Trouble = 2 };

llvm::Error deliver(const Results &Run, const CommandLine &Line);

/// The patch takes the report's place, and the summary goes to standard error.
llvm::Error deliverDiff(const EditSet &Edits, const Results &Run,
                        const CommandLine &Line);

ExitStatus statusOf(const Report &Shown, std::optional<Level> FailOn);

} // namespace cudamem

#endif
