// Builds and runs the user's program, with the observer loaded into it.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PROGRAM_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PROGRAM_H

#include "runtime-verify/probes/runner/Workspace.h"

namespace cudamem {

void buildObserver(const Workspace &W);

/// Its failure is that of each program that runs it.
void buildExecutable(const Workspace &W, const Record &Executable);

/// Reports the program's events, the source lines of their call stacks, the
/// lines that ran, and how it ended.
void observeProgram(const Workspace &W, const Record &Program);

} // namespace cudamem

#endif
