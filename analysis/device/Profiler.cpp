// Which warps to run, and whether other plausible values would clear an access.

#include "analysis/device/Profiler.h"

#include "analysis/facts/Budgets.h"
#include "analysis/facts/Shapes.h"
#include "analysis/hardware/Costs.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {
namespace {

/// Runs warps spread over one block. The first has been run if \p SkipFirst.
void runBlock(Warp &Run, const Shape &Index, double Blocks, uint64_t Count,
              bool SkipFirst) {
  const Shape &Block = Run.Input.Launch.Block;
  unsigned Warps = warpsOf(Block);
  Count = std::clamp<uint64_t>(Count, 1, Warps);
  unsigned First = SkipFirst;
  if (Count == First)
    return;
  double Each = Blocks * (Warps - First) / (Count - First);
  // The warp that starts the second row shows which axis is the contiguous one.
  unsigned SecondRow =
      std::clamp<unsigned>(Block[0] / WarpSize, 1U, Warps - Count + 1);
  for (unsigned Next = First; Next < Count; ++Next) {
    unsigned Warp = Next;
    if (Count == 1)
      Warp = Warps / 2;
    else if (Next == 1 && Count > 2)
      Warp = Block[1] > 1 ? SecondRow : 1;
    else if (Next)
      Warp = std::max(Next * (Warps - 1) / unsigned(Count - 1),
                      Next - 1 + SecondRow);
    Run.run({Index, Warp, SkipFirst}, Each);
  }
}

/// Edges are special, so the first, a middle and the last block are run.
void sampleLaunch(Warp &Run, uint64_t Effort) {
  const Shape &Grid = Run.Input.Launch.Grid;
  Run.HurriedSteps =
      budget::LeastStepsBeforeHaste + budget::EffortsBeforeHaste * Effort;
  if (!Effort)
    return Run.run({}, warpsOf(Run.Input.Launch));
  Run.run({}, 1);
  uint64_t Affordable = Effort / std::max<uint64_t>(Run.steps(), 1);
  double Blocks = volume(Grid);
  uint64_t Each = Affordable / std::min<uint64_t>(Blocks, 3);
  if (!Affordable) {
    // One more warp, from the middle, stands for all the others.
    double Warps = warpsOf(Run.Input.Launch.Block);
    if (Blocks * Warps > 1)
      Run.run({{Grid[0] / 2, Grid[1] / 2, Grid[2] / 2},
               unsigned(Warps / 2),
               Blocks == 1},
              Blocks * Warps - 1);
    return;
  }
  runBlock(Run, {}, 1, std::max<uint64_t>(Each, 2), true);
  if (Blocks > 2)
    runBlock(Run, {Grid[0] / 2, Grid[1] / 2, Grid[2] / 2},
             Blocks - (Each ? 2 : 1), Each, false);
  if (Blocks == 2 || (Blocks > 2 && Each))
    runBlock(Run, {Grid[0] - 1, Grid[1] - 1, Grid[2] - 1}, 1, Each, false);
}

void runLaunch(Warp &Run, uint64_t Effort) {
  sampleLaunch(Run, Effort);
  const KernelInput &Input = Run.Input;
  if (Input.AssumedBlockAxes)
    return;
  // However little effort there is, faults need two warps of a block, and the
  // warp that goes furthest.
  unsigned Warps = warpsOf(Input.Launch.Block);
  if (Warps > 1 && Run.WarpsOfFirstBlock == 1 && !Run.RaceGap &&
      Run.Faults.hasSharedUses())
    Run.run({{}, Warps - 1}, 1);
  const Shape &Grid = Input.Launch.Grid;
  WarpPosition Last{
      {Grid[0] - 1, Grid[1] - 1, Grid[2] - 1}, Warps - 1, volume(Grid) == 1};
  if (!Input.AssumedGridAxes && Input.hasSizedBuffers() &&
      (Run.position().Block != Last.Block || Run.position().Warp != Last.Warp))
    Run.run(Last, 1);
}

/// An argument that masks the thread index sizes a group, which may well be
/// less than a warp. Gives the shared accesses for such a value.
std::optional<Profile>
withSmallGroups(const Warp &Typical, DeviceLibrary &Library, uint64_t Effort) {
  constexpr int64_t SmallGroup = 8;
  KernelInput Input = Typical.Input;
  std::string Name;
  for (auto [Parameter, Passed] :
       llvm::zip(Input.Kernel->parameters(), Input.Launch.Arguments)) {
    for (ArgumentSlot &Slot : Passed.Slots) {
      if (Slot.Bits > SmallGroup &&
          Typical.Guesses.isMask({Parameter, Slot.Offset})) {
        Slot.Bits = SmallGroup;
        Name = Passed.Name;
      }
    }
  }
  if (Name.empty())
    return std::nullopt;
  StandIns Guesses;
  Warp Run(Typical.Source, Library, Input, Guesses);
  runLaunch(Run, Effort);
  Profile Whole = describeRun(Run);
  Profile Small{.Launch = Whole.Launch,
                .IsBlockAssumed = Whole.IsBlockAssumed,
                .Shared = Whole.Shared};
  for (auto [Record, Described] : llvm::zip(Run.Log.Records, Whole.Accesses)) {
    if (Record.In != Space::Shared || !Guesses.shapers(Record.StandIns))
      continue;
    Described.Assumption.clear();
    Described.Condition =
        llvm::formatv("if '{0}' is as small as {1}", Name, SmallGroup);
    Small.Accesses.push_back(std::move(Described));
  }
  return Small;
}

class Doubts {
public:
  Doubts(Warp &Typical, DeviceLibrary &Library, Profile &Result,
         uint64_t Effort)
      : Typical(Typical), Library(Library), Result(Result), Effort(Effort) {}

  using Condition = llvm::function_ref<std::string(const AccessRecord &)>;

  /// Runs \p Input under \p Mode, if \p ConditionOf names a condition for some
  /// wasteful access, and gives it to those that are then no longer wasteful.
  void test(const KernelInput &Input, Variation Mode, Condition ConditionOf) {
    std::optional<Warp> Other;
    for (auto [Record, Described] :
         llvm::zip(Typical.Log.Records, Result.Accesses)) {
      if (!isWasteful(Described.Actual, Described.Ideal) ||
          !Described.Condition.empty())
        continue;
      std::string Text = ConditionOf(Record);
      if (Text.empty())
        continue;
      if (!Other) {
        Typical.Guesses.Mode = Mode;
        Other.emplace(Typical.Source, Library, Input, Typical.Guesses);
        runLaunch(*Other, Effort / 4);
      }
      if (!isWastefulIn(*Other, Record))
        Described.Condition = std::move(Text);
    }
  }

private:
  static bool isWastefulIn(const Warp &Run, const AccessRecord &Wanted) {
    return llvm::any_of(Run.Log.Records, [&](const AccessRecord &R) {
      return R.Expression == Wanted.Expression &&
             R.Reported == Wanted.Reported && R.Op == Wanted.Op &&
             R.In == Wanted.In && R.issued().ratio() >= WastefulRatio;
    });
  }

  Warp &Typical;
  DeviceLibrary &Library;
  Profile &Result;
  uint64_t Effort;
};

} // namespace

Profile profileKernel(Program &Source, DeviceLibrary &Library,
                      const KernelInput &Input, uint64_t Effort,
                      std::vector<Profile> &Variants) {
  StandIns Guesses;
  Warp Run(Source, Library, Input, Guesses);
  runLaunch(Run, Effort);
  Profile Result = describeRun(Run);
  Result.Steps = Run.steps();

  if (Effort && !Result.Shared.empty())
    if (std::optional<Profile> Small =
            withSmallGroups(Run, Library, Effort / 4))
      Variants.push_back(std::move(*Small));

  Doubts Other(Run, Library, Result, Effort);
  Other.test(Input, Variation::UnitStrides, [&](const AccessRecord &R) {
    // Of a tensor's strides, only those that set lanes apart can help.
    StandInSet Strides = Guesses.strides(R.Scales);
    if (StandInSet Spreading = Guesses.shapers(Strides))
      Strides = Spreading;
    return Strides ? "unless " + Guesses.names(Strides) + " is 1" : "";
  });
  Other.test(Input, Variation::OddPitches, [&](const AccessRecord &R) {
    StandInSet Pitches = R.In == Space::Shared ? Guesses.factors(R.Scales) : 0;
    return Pitches ? "unless " + Guesses.names(Pitches) + " is odd" : "";
  });
  const Shape &Block = Input.Launch.Block;
  if ((Input.AssumedBlockAxes & 1) && Block[1] > 1) {
    KernelInput Narrow = Input;
    Narrow.Launch.Block[0] = Block[0] == WarpSize ? WarpSize / 2 : WarpSize;
    if (Input.AssumedBlockAxes & 2)
      Narrow.Launch.Block[1] =
          std::max(Block[0] * Block[1] / Narrow.Launch.Block[0], 1U);
    if (volume(Narrow.Launch.Block) <= MaxBlockThreads)
      Other.test(Narrow, Variation::Typical, [&](const AccessRecord &) {
        return llvm::formatv("unless blocks are {0} threads wide",
                             Narrow.Launch.Block[0])
            .str();
      });
  }
  return Result;
}

} // namespace cudamem
