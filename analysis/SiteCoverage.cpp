#include "analysis/SiteCoverage.h"

#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {
namespace {

std::optional<SiteKind> kindOf(const CallExpr *Called) {
  const FunctionDecl *Callee = Called->getDirectCallee();
  if (isa<CUDAKernelCallExpr>(Called))
    return SiteKind::Launch;
  if (!Callee || !isInLibrary(Callee))
    return std::nullopt;
  auto StartsWith = [&](std::initializer_list<StringRef> Prefixes) {
    return llvm::any_of(Prefixes, [&](StringRef Prefix) {
      return identifierOf(Callee).starts_with(Prefix);
    });
  };
  if (StartsWith({"cudaLaunchKernel", "cudaLaunchCooperative", "cuLaunchKernel",
                  "cuLaunchCooperative", "cudaGraphAddKernelNode"}))
    return SiteKind::Launch;
  if (StartsWith({"cudaMemcpy", "cuMemcpy", "cudaGraphAddMemcpyNode"}))
    return SiteKind::Copy;
  if (StartsWith({"__syncthreads"}))
    return SiteKind::Barrier;
  return std::nullopt;
}

/// What the runs did not record is listed as the least that is known of it.
void listWritten(Program &Source, ArrayRef<const FunctionDecl *> Functions,
                 const HostCoverage &Host, Facts &Out) {
  std::set<Place> Recorded;
  for (const SiteCoverage &Site : Out.Sites)
    Recorded.insert(Site.Where);
  for (const FunctionDecl *Function : Functions) {
    if (isInLibrary(Function))
      continue;
    for (const CallExpr *Called : Source.Code.of(Function).CudaCalls) {
      std::optional<SiteKind> Kind = kindOf(Called);
      if (!Kind)
        continue;
      Place Where = Source.Where.of(Called);
      if (Host.Recursive.contains(Function))
        Out.Sites.push_back({Where, *Kind, Gap::DeepRecursion});
      else if (!Recorded.contains(Where))
        Out.Sites.push_back({Where, *Kind,
                             Host.Unmodelled.contains(Called)
                                 ? Gap::NoModel
                                 : Gap::NotReached});
    }
  }
}

using Gaps = std::map<std::pair<Place, SiteKind>, std::optional<Gap>>;

void addGapsOfScenario(const Facts &Run, Gaps &Worst) {
  auto Add = [&](const Place &Where, SiteKind Kind, std::optional<Gap> Why) {
    std::optional<Gap> &Known = Worst[{Where, Kind}];
    Known = std::max(Known, Why);
  };
  for (const SiteCoverage &Site : Run.Sites)
    Add(Site.Where, Site.Kind, Site.Why);
  for (const Profile &Each : Run.Profiles) {
    if (!Each.Steps)
      continue;
    Add(*Each.Launch.Site, SiteKind::Launch,
        std::max(Each.BoundsGap, Each.Block.RaceGap));
    for (const Place &Where : Each.Barriers)
      Add(Where, SiteKind::Barrier, Each.Block.RaceGap);
  }
}

} // namespace

void creditScenarios(Facts &Out) {
  Gaps Worst, WithDefaults;
  for (const Inquiry &Asked : Out.Inquiries)
    for (const Facts &Run : Asked.Scenarios)
      if (Run.Given->Is <= Scenario::Round)
        addGapsOfScenario(Run, Run.Given->Is == Scenario::Round ? Worst
                                                                : WithDefaults);
  // These count only where no round values were tried.
  Worst.merge(WithDefaults);
  for (SiteCoverage &Site : Out.Sites)
    if (auto Tried = Worst.find({Site.Where, Site.Kind});
        Tried != Worst.end() &&
        (Site.Why == Gap::RunTimeSize || Site.Why == Gap::RunTimeShape ||
         Site.Why == Gap::UnknownBufferSize))
      Site.Why = Tried->second;
}

void noteSites(Program &Source, Program &HostView, const HostCoverage &Host,
               Facts &Out) {
  for (const Launch &L : Out.Launches) {
    const Profile *Run = L.Profile ? &Out.Profiles[*L.Profile] : nullptr;
    std::optional<Gap> Why;
    if (Run && Run->Accesses.empty() && Run->Steps &&
        !Out.Kernels[L.Kernel].IsLinked &&
        Source.Others.changeCode(
            Source.Found.Kernels[L.Kernel]->getSourceRange()))
      Why = Gap::CompiledOut;
    else if (Run)
      Why = std::max(Run->BoundsGap, Run->Block.RaceGap);
    Out.Sites.push_back({L.where(), SiteKind::Launch, Why});
  }
  for (const Copy &C : Out.Copies)
    if (C.Doubt)
      Out.Sites.push_back({C.where(), SiteKind::Copy, C.Doubt});
  for (const Profile &Run : Out.Profiles)
    for (const Place &Where : Run.Barriers)
      Out.Sites.push_back({Where, SiteKind::Barrier, Run.Block.RaceGap});
  listWritten(HostView, HostView.Found.HostFunctions, Host, Out);
  llvm::SetVector<const FunctionDecl *> OnDevice;
  for (const FunctionDecl *Kernel : Source.Found.Kernels)
    OnDevice.insert_range(Source.Code.reachableFrom(Kernel));
  listWritten(Source, OnDevice.getArrayRef(), Host, Out);
}

} // namespace cudamem
