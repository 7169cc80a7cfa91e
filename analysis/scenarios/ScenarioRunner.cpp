#include "analysis/scenarios/ScenarioRunner.h"

#include "analysis/device/LaunchRun.h"
#include "analysis/device/Profiler.h"
#include "analysis/facts/Budgets.h"
#include "analysis/host/HostRun.h"

namespace cudamem {

bool ScenarioRunner::isSpent() const { return Steps >= budget::ScenarioSteps; }

std::optional<Words> ScenarioRunner::commandLine(const InputGraph &Graph,
                                                 const Scenario &Given) const {
  if (!Graph.Entry->isMain())
    return std::nullopt;
  if (!Graph.Count || Given.Is == Scenario::Defaults)
    return First.Options.CommandLine.value_or(Words());
  Words Line(Given.Values[*Graph.Count] - 1);
  auto End = Line.end();
  for (auto [V, Value] :
       llvm::reverse(llvm::zip(Graph.Variables, Given.Values))) {
    if (V.Position)
      Line[V.Position - 1] = std::to_string(Value);
    if (V.Option.empty())
      continue;
    *--End = std::to_string(Value);
    *--End = V.Option;
  }
  for (const auto &[Position, Word] : Graph.FixedWords)
    if (Position && Position <= Line.size() && !Line[Position - 1])
      Line[Position - 1] = Word;
  return Line;
}

Profile ScenarioRunner::runKernel(const KernelInput &Input,
                                  bool SearchesBlock) {
  auto [Entry, IsNew] = Known.try_emplace(LaunchQueue::keyOf(Input));
  if (IsNew) {
    StandIns Guesses;
    LaunchRun Launch(With.Device, With.DeviceModels, Input, Guesses);

    Launch.runEnds();
    Entry->second = Launch.finish();
    if (SearchesBlock &&
        BlockRuns[Input.Launch.Definition]++ < budget::LaunchesAtFullEffort)
      searchBlock(With.Device, With.DeviceModels, Input, Entry->second);
    else if (!Entry->second.Shared.empty())
      Entry->second.Block.RaceGap = Gap::OneWarp;
    Steps += Entry->second.Steps;
  }
  Profile Result = Entry->second;
  Result.Launch.Site = Input.Launch.Site;
  return Result;
}

std::optional<Facts> ScenarioRunner::run(const InputGraph &Graph,
                                         Scenario Given, Filter Runs,
                                         std::optional<Place> LastLaunch) {
  if (isSpent())
    return std::nullopt;
  Given.CommandLine = commandLine(Graph, Given);
  Replay Told;
  Told.CommandLine = Given.CommandLine;
  Told.LastLaunch = std::move(LastLaunch);
  Told.IsHuge = Given.Is == Scenario::Huge;
  Told.TrustsUnseenCode = Given.Is != Scenario::Defaults;
  for (auto [V, Value] : llvm::zip(Graph.Variables, Given.Values))
    Told.Values[V.Key] = Value;

  Facts Run;
  Run.Options = First.Options;
  Run.MainFile = First.MainFile;
  Run.Options.Traces = false;
  Run.Kernels = First.Kernels;
  for (Kernel &K : Run.Kernels)
    K.Profiles = K.Launches = {};
  // Another entry point may make the opt-in that this one relies on.
  Run.OptIns = First.OptIns;
  Run.Given = std::move(Given);
  With.Queue.clear();
  HostCoverage Coverage;
  HostRun Host(With.Host, With.HostModels, Coverage, With.Queue, Run, &Told);
  Host.run(Graph.Entry);
  Steps += Host.steps() + Run.Kernels.size() * budget::StepsForEachKernel;

  for (KernelInput &Input : With.Queue.Inputs) {
    unsigned Index = *With.Queue.indexOf(Input.Kernel);
    completeInput(With.Device, Run.Kernels[Index], Input, Run.Options);
    bool IsRun = !Input.AssumedBlockAxes && Runs(*Input.Launch.Site, Index);
    if (IsRun && isSpent())
      return std::nullopt;
    Run.Profiles.push_back(
        IsRun ? runKernel(Input, Run.Given->Is <= Scenario::Round)
              : Profile{.Launch = Input.Launch});
    Run.Profiles.back().Kernel = Index;
    Run.Kernels[Index].Profiles.push_back(Run.Profiles.size() - 1);
  }
  // A launch that fails has no run of its own to show.
  for (const Launch &L : Run.Launches)
    if (std::vector<unsigned> &Own = Run.Kernels[L.Kernel].Profiles;
        Own.empty()) {
      Own = {unsigned(Run.Profiles.size())};
      Run.Profiles.push_back({L.Kernel, First.witnessFor(L.Kernel)});
    }

  return Run;
}

} // namespace cudamem
