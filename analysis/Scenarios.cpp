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
  ScenarioRunner(const ScenarioTools &With, const Facts &Out)
      : With(With), Out(Out) {}

  void inquire(Inquiry &Asked);

private:
  /// Adds its facts, unless the budget is spent. \p ValueOf numbers the
  /// integers from 0.
  bool run(Inquiry &Asked, Scenario::Kind Is,
           llvm::function_ref<int64_t(unsigned)> ValueOf);
  void runKernels(Facts &Run);

  const ScenarioTools &With;
  const Facts &Out;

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
      Launch.run(budget::ScenarioEffort);
      Result = Launch.finish();
    }
    Result.Kernel = Index;
    Steps += Result.Steps;
  }
}

bool ScenarioRunner::run(Inquiry &Asked, Scenario::Kind Is,
                         llvm::function_ref<int64_t(unsigned)> ValueOf) {
  if (Steps >= budget::ScenarioSteps)
    return false;
  Facts Run;
  Run.Options = Out.Options;
  Run.Options.Traces = false;
  Run.Kernels = Out.Kernels;
  for (Kernel &K : Run.Kernels)
    K.Profiles = K.Launches = {};
  Scenario &Given = Run.Given.emplace(Scenario{Is});
  if (Is != Scenario::Defaults) {
    Given.ArgumentCount = Asked.ArgumentCount;
    for (auto [Number, Index] :
         llvm::enumerate(llvm::make_first_range(Asked.Inputs)))
      Given.Values[Index] = ValueOf(Number);
  }

  With.Queue.clear();
  HostCoverage Coverage;
  HostRun Host(With.Host, With.HostModels, Coverage, With.Queue, Run);
  Host.run(With.Host.Found.HostFunctions[Asked.Entry]);
  Steps += Host.steps();
  runKernels(Run);
  if (Steps >= budget::ScenarioSteps)
    return false;
  Asked.Scenarios.push_back(std::move(Run));
  return true;
}

void ScenarioRunner::inquire(Inquiry &Asked) {
  size_t Integers = Asked.Inputs.size();
  auto RunAll = [&](Scenario::Kind Is, int64_t Each) {
    return run(Asked, Is, [&](unsigned) { return Each; });
  };
  int64_t Round = roundSize(Integers);
  if ((Asked.IsMain && !RunAll(Scenario::Defaults, 0)) ||
      !RunAll(Scenario::Round, Round))
    return;
  bool IsSuspect = hasOverrun(Asked.Scenarios.back());
  if ((Asked.IsMain && !RunAll(Scenario::Ragged, Round + 1)) || !IsSuspect ||
      Integers > budget::MaxChallengedArguments)
    return;

  size_t Unchallenged = Asked.Scenarios.size();
  bool IsComplete = true;
  auto Challenge = [&](unsigned Chosen, int64_t OfChosen, int64_t OfOthers) {
    IsComplete &= run(Asked, Scenario::Challenge, [&](unsigned Number) {
      return Chosen >> Number & 1 ? OfChosen : OfOthers;
    });
  };
  Challenge(0, 0, Round / 4);
  Challenge(0, 0, Round * 4);
  // Any of them may be a stride, radius or mode.
  for (unsigned Small = 1; Small < 1U << Integers; ++Small) {
    Challenge(Small, 1, Round);
    Challenge(Small, 2, Round);
  }
  // One may be an offset, or a size that has to be huge.
  for (unsigned Number = 0; Number < Integers; ++Number) {
    Challenge(1U << Number, 0, Round);
    Challenge(1U << Number, 1 << 22, 2);
  }
  if (!IsComplete)
    Asked.Scenarios.resize(Unchallenged);
}

} // namespace

void runScenarios(const ScenarioTools &With, Facts &Out) {
  if (Out.HostCodeLost)
    return;
  ScenarioRunner Runner(With, Out);
  for (Inquiry &Asked : Out.Inquiries)
    Runner.inquire(Asked);
}

} // namespace cudamem
