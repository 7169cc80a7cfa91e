#include "checks/FairOverruns.h"

#include "analysis/facts/Shapes.h"

namespace cudamem {

namespace {

/// Fewer may all have missed the inputs that are meant.
constexpr unsigned LeastFailingChallenges = 2;

bool failsForEveryInput(const Trial &Tried, const Place &Where) {
  auto Result = Tried.Asked.Challenges.find(Where);
  return Result != Tried.Asked.Challenges.end() && Result->second.Stands &&
         Result->second.Failed >=
             std::min(Result->second.Tried, LeastFailingChallenges) &&
         llvm::none_of(Tried.Asked.Scenarios, [&](const Facts &Other) {
           return Other.Given->Is != Scenario::Huge && Other.fitsAt(Where);
         });
}

/// Whether the code, and not its caller, has settled on this block: it names
/// the input's value, or the block stays legal however large the input.
bool hasChosenBlock(const Trial &Tried, const Place &Site) {
  SiteInputs Inputs = Tried.Asked.at(Site);
  if (!Inputs.ChoosesBlock || Tried.mayBeRefused(Site, Inputs.Block))
    return false;
  const Launch *Large = Tried.launchIn(Scenario::Large, Site);
  bool IsCapped =
      Large && Large->Block && volume(*Large->Block) <= MaxBlockThreads &&
      !(Tried.sibling(Scenario::Large)->Given->AtNamedValue & Inputs.Block);
  return IsCapped || Tried.areNamed(Inputs.Block);
}

/// What holds for copies and accesses alike.
std::optional<Judgement> judge(const Trial &Tried, const Place &Where,
                               const Place &Site) {
  if (Tried.kind() == Scenario::Defaults)
    return Judgement{Level::Error};
  if (Tried.kind() == Scenario::Round && failsForEveryInput(Tried, Where))
    return Judgement{Level::Warning,
                     "no other input that was tried stays in bounds here"};
  if (Tried.areInGivenRanges(Tried.Asked.at(Site).All))
    return Judgement{Level::Warning, "the settings allow such inputs"};
  if (Tried.kind() == Scenario::Ragged &&
      Tried.sibling(Scenario::Round)->fitsAt(Where))
    return Judgement{Level::Note, "it stays in bounds for powers of 2"};
  return std::nullopt;
}
} // namespace

bool isInAddedBlock(const Trial &Tried, const Profile &Run,
                    const AccessFault &Fault) {
  const Place &Site = *Run.Launch.Site;
  SiteInputs Inputs = Tried.Asked.at(Site);
  const Launch *Round = Tried.launchIn(Scenario::Round, Site);
  if (Tried.kind() != Scenario::Ragged || !Round ||
      Round->Block != Run.Launch.Block ||
      Tried.mayBeRefused(Site, Inputs.grid()))
    return false;
  return llvm::any_of(std::array{0, 1, 2}, [&](int Axis) {
    unsigned Blocks = Run.Launch.Grid[Axis];
    // A grid with a block for each item grows without any rounding.
    bool IsPerItem = llvm::any_of(
        llvm::enumerate(Tried.Run.Given->Values), [&](const auto &Each) {
          return isIn(Inputs.Grid[Axis], Each.index()) && Each.value() > 1 &&
                 Blocks % Each.value() == 0;
        });
    return !IsPerItem && Blocks != Round->Grid[Axis] &&
           Fault.Evidence.BlockIndex[Axis] + 1 == Blocks;
  });
}

std::optional<Judgement> judgeOverrun(const Trial &Tried, const Profile &Run,
                                      const Overrun &Found) {
  const Place &Site = *Run.Launch.Site;
  if (Tried.kind() == Scenario::Huge)
    return std::nullopt;
  std::optional<Judgement> Plain = judge(Tried, Found.Where, Site);
  if (Plain && Plain->Severity > Level::Note)
    return Plain;
  if (Plain && Found.Evidence.Buffer && isInAddedBlock(Tried, Run, Found))
    return Judgement{
        Level::Warning,
        "the launch rounds its grid up, so the last threads need a guard"};
  if (Found.Evidence.In == Space::Shared && Found.FollowsFromBlock &&
      Tried.Asked.at(Site).ChoosesBlock)
    return hasChosenBlock(Tried, Site)
               ? Judgement{Level::Warning,
                           "the code allows a block of this size"}
               : Judgement{Level::Note,
                           "nothing here keeps the block from this size"};

  return Plain;
}

std::optional<Judgement> judgeOverrun(const Trial &Tried, const Misuse &Copy) {
  return Tried.kind() == Scenario::Huge
             ? std::nullopt
             : judge(Tried, Copy.where(), Copy.where());
}

} // namespace cudamem
