#include "checks/FairOverruns.h"

#include "analysis/facts/Shapes.h"
#include "checks/Thresholds.h"

namespace cudamem {

namespace {

/// Fewer may all have missed the inputs that are meant.
constexpr unsigned LeastFailingChallenges = 2;

/// Why an overrun is a fault that no challenge has cleared, or "".
llvm::StringRef reasonToStand(const Trial &Tried, const Place &Where) {
  auto Found = Tried.Asked.Challenges.find({Where, Tried.kind()});
  if (Found == Tried.Asked.Challenges.end())
    return "";
  const ChallengeResult &Result = Found->second;
  if (!Result.Stands ||
      Result.Failed < std::min(Result.Tried, LeastFailingChallenges))
    return "";
  if (Tried.kind() == Scenario::Large)
    return "the code's own check allows this value";
  if (Result.Held)
    return "it does so whenever the work fills a block";
  // The challenges have tried small values with more care.
  bool FitsElsewhere =
      llvm::any_of(Tried.Asked.Scenarios, [&](const Facts &Other) {
        return Other.Given->Is != Scenario::Huge &&
               Other.Given->Is != Scenario::Small && Other.fitsAt(Where);
      });
  return FitsElsewhere ? ""
                       : "no other input that was tried stays in bounds here";
}

/// Whether the kernel guards its index with the one input that sizes its
/// buffer, and yet reaches the element at that count.
bool isOffByOne(const Trial &Tried, const Profile &Run, const Overrun &Found) {
  SiteInputs Site = Tried.Asked.at(Run.Launch.Site);
  InputSet OfBuffer = Tried.sizing(Run, Found);
  return Site.GuardedAxes && std::has_single_bit(Site.All) &&
         OfBuffer == Site.All &&
         uint64_t(Found.Offset) == Found.Evidence.ObjectBytes &&
         Found.ElementBytes &&
         Run.isPassed(Found.Offset / Found.ElementBytes) &&
         !Tried.mayBeRefused(*Run.Launch.Site, Site.All);
}

/// A caller may know an array's limit, but nothing tells one who types a
/// command.
std::optional<Judgement> judgeFixedArray(const Trial &Tried,
                                         const Place &Site) {
  InputSet Inputs = Tried.Asked.at(Site).All;
  if (Tried.kind() != Scenario::Round || !Inputs ||
      !Tried.areOnCommandLine(Inputs) || Tried.mayBeRefused(Site, Inputs))
    return std::nullopt;
  return Judgement{
      Level::Warning,
      "the array has a fixed size, and nothing checks the argument against it"};
}

/// Whether the site rests on a number that the program may have worked out
/// itself, such as the length of a queue.
bool restsOnOwnState(const Trial &Tried, const Place &Site) {
  return llvm::any_of(indicesOf(Tried.Asked.at(Site).All), [&](size_t Index) {
    InputSource From = Tried.Asked.Inputs[Index].From;
    return From == InputSource::Stored || From == InputSource::Result;
  });
}

/// What holds for copies and accesses alike. \p IsFixed: no input sizes the
/// buffer.
std::optional<Judgement> judge(const Trial &Tried, const Place &Where,
                               const Place &Site, bool IsFixed) {
  if (Tried.kind() == Scenario::Defaults)
    return Judgement{Level::Error};
  if (llvm::StringRef Reason = reasonToStand(Tried, Where); !Reason.empty())
    return IsFixed && restsOnOwnState(Tried, Site)
               ? Judgement{Level::Note, "the program may keep such a count "
                                        "within the buffer"}
               : Judgement{Level::Warning, Reason};
  if (Tried.areInGivenRanges(Tried.Asked.at(Site).All))
    return Judgement{Level::Warning, "the settings allow such inputs"};
  if (Tried.kind() == Scenario::Ragged &&
      Tried.sibling(Scenario::Round)->fitsAt(Where))
    return Judgement{Level::Note, "it stays in bounds for powers of 2"};
  return std::nullopt;
}
} // namespace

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
  // An object of fixed size says nothing of odd sizes.
  bool IsFixed = Found.Evidence.Buffer && !Tried.sizing(Run, Found);
  std::optional<Judgement> Plain = judge(Tried, Found.Where, Site, IsFixed);
  if (Plain && Plain->Severity > Level::Note)
    return Plain;
  if (IsFixed && restsOnOwnState(Tried, Site))
    return std::nullopt;
  if (Plain && Found.Evidence.Buffer && isInAddedBlock(Tried, Run, Found))
    return Judgement{
        Level::Warning,
        "the launch rounds its grid up, so the last threads need a guard"};
  if (Tried.kind() == Scenario::Ragged && Found.Evidence.Buffer &&
      !Tried.launchIn(Scenario::Round, Site) &&
      std::popcount(Tried.Asked.at(Site).All & ~Tried.Asked.at(Site).Block) <=
          1 &&
      !Tried.mayBeRefused(Site, Tried.Asked.at(Site).All))
    return Judgement{Level::Warning,
                     "this launch is there for such a remainder"};
  if (Tried.kind() <= Scenario::Ragged && isOffByOne(Tried, Run, Found))
    return Judgement{Level::Warning,
                     "the kernel's guard lets one index too many through"};

  if (Found.Evidence.In == Space::Shared && Found.FollowsFromBlock &&
      Tried.Asked.at(Site).ChoosesBlock)
    return hasChosenBlock(Tried, Site)
               ? Judgement{Level::Warning,
                           "the code allows a block of this size"}
               : Judgement{Level::Note,
                           "nothing here keeps the block from this size"};

  if (Found.Declared)
    return judgeFixedArray(Tried, Site);
  return IsFixed ? std::nullopt : Plain;
}

std::optional<Judgement> judgeOverrun(const Trial &Tried, const Misuse &Copy) {
  // A size below 0 comes from a value outside its range, as for a percentage.
  if (Tried.kind() == Scenario::Huge ||
      (Tried.kind() != Scenario::Defaults &&
       Copy.End > threshold::DeviceMemoryBytes))
    return std::nullopt;
  std::optional<Judgement> Plain =
      judge(Tried, Copy.where(), Copy.where(),
            !Tried.Asked.Sizes.lookup(Copy.Target.Origin));
  if (!Plain && Copy.Target.Allocator.empty() && isOnDevice(Copy.Target.Kind))
    return judgeFixedArray(Tried, Copy.where());
  if (Tried.kind() != Scenario::Ragged ||
      (Plain && Plain->Severity > Level::Note) ||
      Tried.mayBeRefused(Copy.where(), Tried.Asked.at(Copy.where()).All))
    return Plain;
  // The buffer or its rows have just room for an odd size, so it is the copy
  // that rounds up.
  uint64_t Room =
      Copy.Kind == MisuseKind::RowOverPitch ? Copy.Pitch : *Copy.Target.Bytes;
  bool IsExact = false;
  for (size_t Index : indicesOf(Tried.Asked.Sizes.lookup(Copy.Target.Origin))) {
    int64_t Size = Tried.Run.Given->Values[Index];
    if (Size <= WarpSize || Size % 2 == 0)
      continue;
    if (Room % Size && Copy.Kind != MisuseKind::RowOverPitch)
      return Plain;
    IsExact |= Room % Size == 0;
    Room /= Room % Size ? 1 : Size;
  }
  return Plain && IsExact
             ? Judgement{Level::Warning, "the copy's size is rounded up, and "
                                         "the buffer's is not"}
             : Plain;
}

} // namespace cudamem
