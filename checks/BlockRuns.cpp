#include "checks/BlockRuns.h"

#include "checks/FairOverruns.h"

namespace cudamem {

bool BlockRun::trustsArguments() const {
  if (!Tried || Tried->kind() == Scenario::Defaults)
    return true;
  return std::popcount(Tried->Asked.at(Run.Launch.Site).Passed) <= 1;
}

void BlockRun::finish(Draft Finding) const {
  Finding.launch(All, Run);
  if (Run.IsBlockAssumed) {
    Finding->Severity = std::min(Finding->Severity, Level::Warning);
    Finding->Message += ", if a block has over one warp";
  }
  if (!Tried)
    return;
  const Place &Site = *Run.Launch.Site;
  SiteInputs Inputs = Tried->Asked.at(Site);
  // A kernel may be written for one warp, and its caller know that.
  bool IsFair = !Inputs.Block || hasChosenBlock(*Tried, Site) ||
                Tried->areOnCommandLine(Inputs.Block) ||
                (Inputs.Block & Inputs.Passed);
  Tried->state(Finding,
               Tried->kind() == Scenario::Defaults ? Judgement{Level::Error}
               : IsFair
                   ? Judgement{Level::Warning}
                   : Judgement{Level::Note,
                               "nothing here keeps the block from this size"},
               Inputs.All);
}

std::vector<BlockRun> blockRunsOf(const Facts &All) {
  std::vector<BlockRun> Runs;
  Runs.reserve(All.Profiles.size());
  auto AddProfiles = [&](bool AreAssumed) {
    for (const Profile &Run : All.Profiles)
      if (Run.IsBlockAssumed == AreAssumed)
        Runs.emplace_back(All, Run, std::nullopt);
  };
  AddProfiles(false);
  // Values that overrun an array are none that the kernel was written for.
  for (const Trial &Tried : trialsOf(All))
    for (const Profile &Run : Tried.Run.Profiles)
      if (Run.Steps && Run.Overruns.empty())
        Runs.emplace_back(Tried.Run, Run, Tried);
  // Last, since a scenario that shows the same can be run again.
  AddProfiles(true);
  return Runs;
}

} // namespace cudamem
