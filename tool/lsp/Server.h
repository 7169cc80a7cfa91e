#ifndef CUDAMEM_TOOL_LSP_SERVER_H
#define CUDAMEM_TOOL_LSP_SERVER_H

#include "tool/driver/CommandLine.h"

#include <cstdio>

namespace cudamem {

/// Speaks the Language Server Protocol until the client leaves. Returns whether
/// it asked for a shutdown first.
bool serve(const CommandLine &Line, std::FILE *In, llvm::raw_ostream &Out);

} // namespace cudamem

#endif
