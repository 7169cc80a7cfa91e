// Runs nvcc on the bundle's sources.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_COMPILE_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_COMPILE_H

#include "runtime-verify/probes/runner/Workspace.h"

namespace cudamem {

/// The workspace's target, or the variant of it that \p Step is written for.
std::string targetOf(const Workspace &W, const Record &Step);

/// Runs nvcc for \p Target, or else the workspace's. A failure is reported
/// under \p Id.
bool runNvcc(const Workspace &W, const std::string &Id,
             std::vector<std::string> Arguments, std::string *Output = nullptr,
             std::string Target = "");

/// Compiles the source of a `build` or `program` step, with its own flags.
bool compileSource(const Workspace &W, const Record &Step,
                   const std::vector<std::string> &Arguments);

} // namespace cudamem

#endif
