#include "analysis/device/Profiler.h"

#include "analysis/device/LaunchRun.h"
#include "analysis/facts/Shapes.h"
#include "analysis/hardware/Costs.h"

namespace cudamem {

namespace {

/// Runs a launch again with other plausible values, to see what a finding rests
/// on.
class Variations {
public:
  Variations(Program &Source, DeviceLibrary &Library,
             const KernelInput &Typical, StandIns &Guesses, uint64_t Effort)
      : Source(Source), Library(Library), Typical(Typical), Guesses(Guesses),
        Effort(Effort) {}

  /// An argument that masks the thread index sizes a group, which may well be
  /// less than a warp. Gives the shared accesses for such a value.
  std::optional<Profile> withSmallGroups();
  /// Gives a proviso to each wasteful access that some other value would clear.
  void addProvisos(const LaunchRun &Run, Profile &Result);

private:
  using ProvisoFor =
      llvm::function_ref<std::optional<Proviso>(const AccessRecord &)>;

  /// Runs \p Input under \p Mode, if \p Candidate has a proviso for some
  /// wasteful access, and gives it to those that are then no longer wasteful.
  void test(const LaunchRun &Run, Profile &Result, const KernelInput &Input,
            StandInMode Mode, ProvisoFor Candidate);
  std::optional<Proviso> unless(Proviso::Kind Which, StandInSet Set) const {
    return Set ? std::optional(Proviso{Which, Guesses.describe(Set)})
               : std::nullopt;
  }

  Program &Source;
  DeviceLibrary &Library;
  const KernelInput &Typical;
  StandIns &Guesses;
  uint64_t Effort;
};

bool isWastefulIn(const LaunchRun &Run, const AccessRecord &Wanted) {
  return llvm::any_of(Run.accesses(), [&](const AccessRecord &R) {
    return R.Expression == Wanted.Expression && R.Reported == Wanted.Reported &&
           R.Op == Wanted.Op && R.In == Wanted.In &&
           R.issued().ratio() >= WastefulRatio;
  });
}

std::optional<Profile> Variations::withSmallGroups() {
  constexpr int64_t SmallGroup = 8;
  KernelInput Input = Typical;
  std::string Name;
  for (auto [Parameter, Passed] :
       llvm::zip(Input.Kernel->parameters(), Input.Launch.Arguments)) {
    for (ArgumentSlot &Slot : Passed.Slots) {
      if (Slot.Bits > SmallGroup &&
          Guesses.has(Role::Mask, {Parameter, Slot.Offset})) {
        Slot.Bits = SmallGroup;
        Name = Passed.Name;
      }
    }
  }
  if (Name.empty())
    return std::nullopt;
  StandIns Own;
  LaunchRun Run(Source, Library, Input, Own);
  Run.run(Effort);
  Profile Whole = Run.finish();
  Profile Small{.Launch = Whole.Launch,
                .IsBlockAssumed = Whole.IsBlockAssumed,
                .Shared = Whole.Shared};
  for (auto [Record, Described] : llvm::zip(Run.accesses(), Whole.Accesses)) {
    if (Record.In != Space::Shared ||
        !Own.those(Role::SetsLanesApart, Record.StandIns))
      continue;
    Described.Assumed.clear();
    Described.AssumedBlock.reset();
    Described.Only = {
        Proviso::IfAsSmallAs, {{{InputName::Spelled, Name}}}, SmallGroup};
    Small.Accesses.push_back(std::move(Described));
  }
  return Small;
}

void Variations::test(const LaunchRun &Run, Profile &Result,
                      const KernelInput &Input, StandInMode Mode,
                      ProvisoFor Candidate) {
  std::optional<LaunchRun> Other;
  for (auto [Record, Described] : llvm::zip(Run.accesses(), Result.Accesses)) {
    if (!isWasteful(Described.Actual, Described.Ideal) || Described.Only)
      continue;
    std::optional<Proviso> Only = Candidate(Record);
    if (!Only)
      continue;
    if (!Other) {
      Guesses.Mode = Mode;
      Other.emplace(Source, Library, Input, Guesses).run(Effort);
    }
    if (!isWastefulIn(*Other, Record))
      Described.Only = std::move(Only);
  }
}

void Variations::addProvisos(const LaunchRun &Run, Profile &Result) {
  test(Run, Result, Typical, StandInMode::UnitStrides,
       [&](const AccessRecord &R) {
         // Of a tensor's strides, only those that set lanes apart can help.
         StandInSet Strides = Guesses.strides(R.Scales);
         StandInSet Spreading = Guesses.those(Role::SetsLanesApart, Strides);
         return unless(Proviso::UnlessOne, Spreading ? Spreading : Strides);
       });
  test(Run, Result, Typical, StandInMode::OddPitches,
       [&](const AccessRecord &R) {
         return unless(
             Proviso::UnlessOdd,
             R.In == Space::Shared ? Guesses.those(Role::Factor, R.Scales) : 0);
       });
  const Shape &Block = Typical.Launch.Block;
  if (!(Typical.AssumedBlockAxes & 1) || Block[1] <= 1)
    return;
  KernelInput Narrow = Typical;
  Shape &Other = Narrow.Launch.Block;
  Other[0] = Block[0] == WarpSize ? WarpSize / 2 : WarpSize;
  if (Typical.AssumedBlockAxes & 2)
    Other[1] = std::max(Block[0] * Block[1] / Other[0], 1U);
  if (volume(Other) <= MaxBlockThreads)
    test(Run, Result, Narrow, StandInMode::Typical, [&](const AccessRecord &) {
      return Proviso{Proviso::UnlessBlockWidthIs, {}, Other[0]};
    });
}

} // namespace

void searchBlock(Program &Source, DeviceLibrary &Library,
                 const KernelInput &Input, Profile &Result) {
  StandIns Guesses;
  LaunchRun Run(Source, Library, Input, Guesses);
  Run.runBlock();
  Profile Found = Run.finish();
  Result.Block = std::move(Found.Block);
  Result.Steps += Found.Steps;
}

void searchAssumedBlock(Program &Source, DeviceLibrary &Library,
                        const KernelInput &Input, bool IsBounded,
                        Profile &Result) {
  bool Adapts = false;
  unsigned Axes = 0;
  for (const clang::FunctionDecl *Function :
       Source.Code.reachableFrom(Input.Kernel)) {
    Adapts |= Source.Code.of(Function).ReadsBlockSize;
    Axes |= Source.Code.of(Function).ThreadAxes;
  }
  const Shape &Usual = Input.Launch.Block;
  // A kernel with no barrier may be meant for one warp.
  if (Axes != 1 || volume(Usual) != Usual[0] || Usual[0] < 2 * WarpSize ||
      Result.Barriers.empty() || !(Adapts || IsBounded))
    return;
  auto RacesWith = [&](unsigned Threads) {
    KernelInput Tried = Input;
    Tried.AssumedBlockAxes = 0;
    Tried.Launch.Block[0] = Threads;
    Profile Found;
    searchBlock(Source, Library, Tried, Found);
    Result.Steps += Found.Steps;
    llvm::erase_if(Found.Block.Races, [](const Race &R) {
      return R.Between != Race::Warps || !R.needsBarrier();
    });
    return std::move(Found.Block.Races);
  };
  std::vector<Race> &Races = Result.Block.Races = RacesWith(Usual[0]);
  if (Races.empty() || !Adapts)
    return;
  std::vector<Race> WithTwoWarps = RacesWith(2 * WarpSize);
  llvm::erase_if(Races, [&](const Race &R) {
    return llvm::none_of(WithTwoWarps, [&](const Race &Other) {
      return Other.Write.Where == R.Write.Where &&
             Other.Other.Where == R.Other.Where;
    });
  });
}

Footprint footprintOf(Program &Source, DeviceLibrary &Library,
                      const KernelInput &Input) {
  StandIns Guesses;
  LaunchRun Run(Source, Library, Input, Guesses);
  Run.observe(observeFootprint(Run.view()));
  Run.runWhole();
  Profile Found = Run.finish();
  Footprint Made{Input.Launch.Kernel};
  if (!Found.RanOutOfSteps)
    Made.Digest = llvm::utohexstr(Found.FootprintDigest);
  return Made;
}

Profile profileKernel(Program &Source, DeviceLibrary &Library,
                      const KernelInput &Input, uint64_t Effort, bool Traces,
                      std::vector<Profile> &Variants) {
  StandIns Guesses;
  LaunchRun Run(Source, Library, Input, Guesses);
  if (Traces)
    Run.observe(observeForTrace(Run.view()));
  Run.run(Effort);
  Profile Result = Run.finish();

  Variations Other(Source, Library, Input, Guesses, Effort / 4);
  if (Effort && !Result.Shared.empty())
    if (std::optional<Profile> Small = Other.withSmallGroups())
      Variants.push_back(std::move(*Small));
  Other.addProvisos(Run, Result);
  return Result;
}

} // namespace cudamem
