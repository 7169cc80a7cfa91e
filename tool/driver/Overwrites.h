// Keeps a run from writing over what it reads.

#ifndef CUDAMEM_TOOL_DRIVER_OVERWRITES_H
#define CUDAMEM_TOOL_DRIVER_OVERWRITES_H

#include "tool/driver/CommandLine.h"

namespace cudamem {

/// Fails if an output of \p Line would replace one of \p Inputs, which are real
/// paths, a file that its options name, or what by its name is a source, a
/// header, settings or a database.
llvm::Error refuseOverwrites(const CommandLine &Line,
                             const std::set<std::string> &Inputs);

bool writesFiles(const CommandLine &Line);

} // namespace cudamem

#endif
