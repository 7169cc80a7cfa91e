// Makes the machine code that a probe runs: `ID.cubin` from the kernel as it
// is, and as needed `ID.traced.cubin` and `ID.fixed.cubin`.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PREPARE_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PREPARE_H

#include "runtime-verify/probes/runner/Ptx.h"
#include "runtime-verify/probes/runner/Workspace.h"

namespace cudamem {

/// By the id of their `build` step.
using PtxModules = std::map<std::string, PtxModule>;

/// The id under which the recorder is built.
constexpr const char *RecorderId = "recorder";

void prepareProbe(const Workspace &W, const PtxModules &Modules,
                  const Record &Probe);

} // namespace cudamem

#endif
