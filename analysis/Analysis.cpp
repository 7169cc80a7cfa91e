#include "analysis/Analysis.h"

#include "analysis/Coverage.h"
#include "analysis/HostEntries.h"
#include "analysis/SiteCoverage.h"
#include "analysis/device/Profiler.h"
#include "analysis/facts/Budgets.h"
#include "analysis/frontend/Parse.h"
#include "analysis/host/HostRun.h"
#include "analysis/library/Library.h"
#include "analysis/scenarios/Search.h"
#include "analysis/sites/Padding.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {
namespace {

uint64_t effortFor(unsigned EarlierLaunches) {
  return EarlierLaunches < budget::LaunchesAtFullEffort ? budget::FullEffort
         : EarlierLaunches < budget::LaunchesAtReducedEffort
             ? budget::ReducedEffort
             : 0;
}

/// Each kernel's first launches come before any kernel's later ones.
void searchBlocks(Program &Source, DeviceLibrary &Library,
                  const LaunchQueue &Queue, Facts &Out) {
  std::map<Place, unsigned> Runs;
  std::multimap<unsigned, unsigned> ByTurn;
  for (auto [Index, Input, Result] :
       llvm::enumerate(Queue.Inputs, Out.Profiles))
    ByTurn.emplace(Runs[Out.Kernels[Result.Kernel].Where]++, Index);
  uint64_t Steps = 0;
  for (unsigned Index : llvm::make_second_range(ByTurn)) {
    const KernelInput &Input = Queue.Inputs[Index];
    Profile &Result = Out.Profiles[Index];
    uint64_t Before = Result.Steps;
    // The races of another file's kernel are that file's findings.
    if (Out.Kernels[Result.Kernel].IsLinked)
      continue;
    if (!Input.AssumedBlockAxes && Steps < budget::StepsForBlockRuns)
      searchBlock(Source, Library, Input, Result);
    else if (!Result.Shared.empty())
      Result.Block.RaceGap =
          Input.AssumedBlockAxes ? Gap::RunTimeShape : Gap::OneWarp;
    if (Input.AssumedBlockAxes && !Result.Shared.empty() &&
        Steps < budget::StepsForBlockRuns)
      searchAssumedBlock(Source, Library, Input,
                         Out.Kernels[Result.Kernel].MaxThreads.has_value(),
                         Result);
    Steps += Result.Steps - Before;
  }
}

void runKernels(Program &Source, DeviceLibrary &Library, LaunchQueue &Queue,
                Facts &Out) {
  llvm::DenseSet<const FunctionDecl *> Launched;
  for (const KernelInput &Input : Queue.Inputs)
    Launched.insert(Input.Kernel);
  for (const FunctionDecl *Kernel : Queue.kernels())
    if (!Launched.contains(Kernel))
      Queue.Inputs.push_back({Kernel, {.Grid = {}, .Block = {}}});

  std::map<Place, unsigned> Runs;
  std::vector<Profile> Variants;
  uint64_t ExtraSteps = 0;
  for (KernelInput &Input : Queue.Inputs) {
    unsigned Index = *Queue.indexOf(Input.Kernel);
    const Kernel &Described = Out.Kernels[Index];
    size_t FirstVariant = Variants.size();
    completeInput(Source, Described, Input, Out.Options);
    if ((Input.IsExtra && ExtraSteps > budget::StepsForExtraLaunches) ||
        (Described.IsLinked && !Input.Launch.Site)) {
      Out.Profiles.push_back(
          {.Launch = Input.Launch, .BoundsGap = Gap::OverBudget});
      Out.Profiles.back().BufferUses.resize(Input.Launch.Buffers.size());
    } else {
      uint64_t Effort = Input.IsExtra ? budget::ReducedEffort
                                      : effortFor(Runs[Described.Where]++);
      Out.Profiles.push_back(profileKernel(Source, Library, Input, Effort,
                                           Out.Options.Traces, Variants));
      ExtraSteps += Input.IsExtra ? Out.Profiles.back().Steps : 0;
    }
    if (Out.Options.Footprints.contains(Input.Launch.Kernel) &&
        Described.Profiles.empty())
      Out.Footprints.push_back(footprintOf(Source, Library, Input));
    Out.Profiles.back().Kernel = Index;
    for (Profile &Variant : llvm::drop_begin(Variants, FirstVariant))
      Variant.Kernel = Index;
    Out.Kernels[Index].Profiles.push_back(Out.Profiles.size() - 1);
    if (Out.Profiles.back().RanOutOfSteps)
      Out.Shortfalls.push_back(
          {Shortfall::KernelStepsSpent, Described.Where, Described.Function});
    else if (Out.Profiles.back().HasTooDeepCalls)
      Out.Shortfalls.push_back(
          {Shortfall::KernelCallsTooDeep, Described.Where, Described.Function});
  }
  searchBlocks(Source, Library, Queue, Out);
  // Last, as launches refer to profiles by their place in the queue.
  llvm::append_range(Out.Profiles, Variants);
}

/// The project's text is searched only for a launch that needs it.
void searchForOptIns(const LaunchQueue &Queue, ProjectFiles &Project,
                     Facts &Out) {
  if (!Out.HasMain && !Out.IsReachedByMain &&
      std::ranges::count(Out.OptIns, true, &OptIn::IsOnlyOnce))
    Out.ServesAnyDevice = Project.maySpell("cudaGetDevice") ||
                          Project.maySpell("CUDAGuard") ||
                          Project.maySpell("OptionalCUDAGuard");
  for (const Launch &L : Out.Launches)
    if (Kernel &K = Out.Kernels[L.Kernel];
        K.IsVisibleElsewhere &&
        Queue.kernels()[L.Kernel]->isTemplateInstantiation() &&
        L.OptedIn == 0U &&
        L.DynamicBytes.value_or(0) + K.StaticSharedBytes > DefaultSharedLimit)
      K.IsOptedInNowhere =
          !Project.maySpell("cudaFuncAttributeMaxDynamicSharedMemorySize") &&
          !Project.maySpell("CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES");
}

} // namespace

Facts gatherFacts(const ParsedUnit &Parsed, const AnalysisOptions &Options,
                  ProjectFiles *Project) {
  Linker Link(Parsed, Project);
  ASTContext &AST = Parsed.Device;
  Program Source(AST, Parsed.Others, Link);
  std::optional<Program> OwnHostView;
  Program &HostView =
      &Parsed.Host == &AST
          ? Source
          : OwnHostView.emplace(Parsed.Host, Parsed.Others, Link);
  Facts Out;
  Out.Options = Options;
  Out.MainFile = Source.Where.pathOf(AST.getSourceManager().getMainFileID());
  Out.HasMain = HostView.Found.Main;
  Out.Lost = Parsed.Lost;
  LaunchQueue Queue(Source, Out.Kernels);
  for (const VarDecl *Variable : Source.Found.ConstantVariables)
    Out.Constants.push_back(Source.describeVariable(Variable));
  noteCoverage(Source, Out);

  std::unique_ptr<HostLibrary> HostModels = makeHostLibrary(HostView);
  std::unique_ptr<DeviceLibrary> DeviceModels = makeDeviceLibrary(Source);
  std::vector<InputGraph> Graphs;
  HostCoverage Host = runHost(HostView, *HostModels, Queue, Graphs, Out);
  Queue.close();
  if (Project)
    searchForOptIns(Queue, *Project, Out);
  runKernels(Source, *DeviceModels, Queue, Out);
  findPaddableArrays(Source, Out);
  noteSites(Source, HostView, Host, Out);
  // Last, as what these runs see of shared arrays must not vouch for padding.
  searchForFaults({Source, HostView, *DeviceModels, *HostModels, Queue}, Graphs,
                  Out);
  creditScenarios(Out);
  llvm::copy(Source.Where.libraryFilesMet(),
             std::inserter(Out.LibraryFiles, Out.LibraryFiles.end()));
  if (Link.hasOtherUnits())
    for (Program *View : {&Source, &HostView})
      llvm::copy(View->Where.filesMet(),
                 std::inserter(Out.OwnFiles, Out.OwnFiles.end()));
  return Out;
}

} // namespace cudamem
