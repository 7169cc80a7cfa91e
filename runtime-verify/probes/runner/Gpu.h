// One probe's use of the GPU. Probes run in a worker process, and any failure
// ends that process: a kernel's fault leaves its context unusable anyway.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_GPU_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_GPU_H

#include "runtime-verify/probes/common/Driver.h"
#include "runtime-verify/probes/runner/Workspace.h"

namespace cudamem {

/// The first visible GPU and its limits, or what is missing.
Record describeGpu();

class Gpu {
public:
  Gpu(const Workspace &W, const Record &Probe);
  Gpu(const Gpu &) = delete;
  Gpu &operator=(const Gpu &) = delete;
  ~Gpu();

  const Workspace &W;
  const Record &Probe;

  void report(const Record &Result) const;
  /// The probe's first result with that tag; empty when it has none.
  Record result(const std::string &Tag) const;
  [[noreturn]] void fail(const std::string &Reason) const;
  /// \p Doing is a phrase like "loading the kernel".
  void check(CUresult Status, const std::string &Doing) const;

  CUcontext useDevice(int Device);
  CUmodule loadModule(const std::string &Name);
  CUfunction function(CUmodule Module, const std::string &Name) const;
  /// The probe's kernel as the user wrote it.
  CUfunction loadKernel();

  /// Half of what is free, as the card may be shared.
  int64_t memoryBudget() const;
  /// Zeroed, and freed with this object.
  CUdeviceptr allocate(int64_t Bytes, bool FromPool = false);

  /// The median time of \p Work, by events and after a warm-up.
  int64_t nanoseconds(const std::function<void()> &Work) const;

private:
  std::vector<CUdeviceptr> Allocations;
  std::vector<CUmodule> Modules;
};

} // namespace cudamem

#endif
