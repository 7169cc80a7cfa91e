#include "analysis/Scenarios.h"

#include "analysis/device/LaunchRun.h"
#include "analysis/device/Profiler.h"

namespace cudamem {

namespace {

/// As large as it can be while the product of all, in bytes, fits an `int`.
int64_t roundSize(size_t Integers) {
  return Integers <= 2 ? 1024 : Integers == 3 ? 512 : 128;
}

bool hasOverrun(const Facts &Run) {
  return llvm::any_of(Run.Profiles,
                      [](const Profile &P) { return !P.Overruns.empty(); }) ||
         std::ranges::count(Run.Misuses, MisuseKind::CopyOverrun,
                            &Misuse::Kind);
}

class ScenarioRunner {
public:
  ScenarioRunner(const ScenarioTools &With, Facts &Out)
      : With(With), Out(Out) {}

  /// Adds its facts, unless the budget is spent. \p ValueOf numbers the
  /// integers from 0.
  bool run(Scenario::Kind Is, llvm::function_ref<int64_t(unsigned)> ValueOf);

private:
  void runKernels(Facts &Run);

  const ScenarioTools &With;
  Facts &Out;
  uint64_t Steps = 0;
};

void ScenarioRunner::runKernels(Facts &Run) {
  for (KernelInput &Input : With.Queue.Inputs) {
    unsigned Index = *With.Queue.indexOf(Input.Kernel);
    completeInput(With.Device, Run.Kernels[Index], Input, Run.Options);
    Profile &Result = Run.Profiles.emplace_back();
    if (!Input.AssumedBlockAxes && Steps < budget::ScenarioSteps) {
      StandIns Guesses;
      LaunchRun Launch(With.Device, With.DeviceModels, Input, Guesses);
      Launch.run(/*Effort=*/0);
      Result = Launch.finish();
    }
    Result.Kernel = Index;
    Steps += Result.Steps;
  }
}

bool ScenarioRunner::run(Scenario::Kind Is,
                         llvm::function_ref<int64_t(unsigned)> ValueOf) {
  Facts Run;
  Run.Options = Out.Options;
  Run.Options.Traces = false;
  Run.Kernels = Out.Kernels;
  for (Kernel &K : Run.Kernels)
    K.Profiles = K.Launches = {};
  Scenario &Given = Run.Given.emplace(Scenario{Is});
  if (Is != Scenario::Defaults) {
    Given.Count = Out.ArgumentCount;
    for (auto [Number, Index] :
         llvm::enumerate(llvm::make_first_range(Out.IntegerArguments)))
      Given.Values[Index] = ValueOf(Number);
  }

  With.Queue.clear();
  HostCoverage Coverage;
  HostRun Main(With.Host, With.HostModels, Coverage, With.Queue, Run);
  Main.run(With.Host.Found.Main);
  Steps += Main.steps();
  runKernels(Run);
  if (Steps >= budget::ScenarioSteps)
    return false;
  Out.Scenarios.push_back(std::move(Run));
  return true;
}

} // namespace

void runScenarios(const ScenarioTools &With, Facts &Out) {
  size_t Integers = Out.IntegerArguments.size();
  if (!Integers || Out.HostCodeLost)
    return;
  ScenarioRunner Runner(With, Out);
  auto RunAll = [&](Scenario::Kind Is, int64_t Each) {
    return Runner.run(Is, [&](unsigned) { return Each; });
  };
  int64_t Round = roundSize(Integers);
  if (!RunAll(Scenario::Defaults, 0) || !RunAll(Scenario::Round, Round))
    return;
  bool IsSuspect = hasOverrun(Out.Scenarios.back());
  if (!RunAll(Scenario::Ragged, Round + 1) || !IsSuspect ||
      Integers > budget::MaxChallengedArguments)
    return;

  // Any of them may be a radius or a mode, and a size may have to be huge.
  constexpr int64_t Small = 2, Huge = 1 << 22;
  size_t Unchallenged = Out.Scenarios.size();
  bool IsComplete = RunAll(Scenario::Challenge, Round / 4) &&
                    RunAll(Scenario::Challenge, Round * 4);
  for (unsigned Large = 0; IsComplete && Large + 1 < 1U << Integers; ++Large)
    IsComplete = Runner.run(Scenario::Challenge, [&](unsigned Number) {
      return Large >> Number & 1 ? Round : Small;
    });
  for (unsigned Chosen = 0; IsComplete && Chosen < Integers; ++Chosen)
    IsComplete = Runner.run(Scenario::Challenge, [&](unsigned Number) {
      return Number == Chosen ? Huge : Small;
    });
  if (!IsComplete)
    Out.Scenarios.resize(Unchallenged);
}

} // namespace cudamem
