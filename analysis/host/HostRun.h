// The host code from one entry point on, and who observes it.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTRUN_H
#define CUDAMEM_ANALYSIS_HOST_HOSTRUN_H

#include "analysis/host/Demands.h"
#include "analysis/host/HostThread.h"
#include "analysis/host/observers/RunView.h"

namespace cudamem {

class HostRun {
public:
  HostRun(Program &Source, HostLibrary &Library, HostCoverage &Coverage,
          LaunchQueue &Queue, Facts &Out, const Replay *Given = nullptr);

  /// Adds to the facts what happens, and what could not be followed.
  /// Outside a scenario, it also gives what scenarios need.
  std::optional<InputGraph> run(const clang::FunctionDecl *Entry);
  uint64_t steps() const { return H.Now.steps(); }

private:
  void observe(std::unique_ptr<HostObserver> New);
  HostCore H;
  Runtime Cuda;
  HostThread Thread;
  std::optional<Demands> Wanted;
  std::vector<std::unique_ptr<HostObserver>> Others;
};

} // namespace cudamem

#endif
