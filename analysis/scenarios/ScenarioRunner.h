// Runs an entry point, and the kernels that it launches, with given values.

#ifndef CUDAMEM_ANALYSIS_SCENARIOS_SCENARIORUNNER_H
#define CUDAMEM_ANALYSIS_SCENARIOS_SCENARIORUNNER_H

#include "analysis/device/WarpContext.h"
#include "analysis/host/HostContext.h"
#include "analysis/host/LaunchQueue.h"
#include "analysis/scenarios/Family.h"

namespace cudamem {

struct ScenarioTools {
  Program &Device, &Host;
  DeviceLibrary &DeviceModels;
  HostLibrary &HostModels;
  LaunchQueue &Queue;
};

class ScenarioRunner {
public:
  /// \p First holds the facts of the run without a scenario.
  ScenarioRunner(const ScenarioTools &With, const Facts &First)
      : With(With), First(First) {}

  /// Chooses the launches whose kernels are run.
  using Filter = llvm::function_ref<bool(const Place &Site, unsigned Kernel)>;
  /// Absent once the budget is spent.
  std::optional<Facts> run(const InputGraph &Graph, Scenario Given, Filter Runs,
                           std::optional<Place> LastLaunch = std::nullopt);

  /// What has been taken of the budget.
  uint64_t &steps() { return Steps; }
  bool isSpent() const;

private:
  std::optional<Words> commandLine(const InputGraph &Graph,
                                   const Scenario &Given) const;
  Profile runKernel(const KernelInput &Input, bool SearchesBlock);

  const ScenarioTools &With;
  const Facts &First;
  uint64_t Steps = 0;
  std::map<std::vector<int64_t>, Profile> Known;
  /// How many block runs each kernel has had, with all its instantiations.
  std::map<Place, unsigned> BlockRuns;
};

} // namespace cudamem

#endif
