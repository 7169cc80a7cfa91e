// Runs nvcc on the bundle's sources.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_COMPILE_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_COMPILE_H

#include "runtime-verify/probes/runner/Workspace.h"

namespace cudamem {

/// Runs nvcc for the workspace's target. A failure is reported under \p Id.
bool runNvcc(const Workspace &W, const std::string &Id,
             std::vector<std::string> Arguments, std::string *Output = nullptr);

/// Compiles the source of a `build` or `program` step, with its own flags.
bool compileSource(const Workspace &W, const Record &Step,
                   const std::vector<std::string> &Arguments);

} // namespace cudamem

#endif
