#include "analysis/device/LaunchRun.h"

#include "analysis/device/observers/AccessFacts.h"
#include "analysis/facts/Budgets.h"
#include "analysis/facts/Shapes.h"

namespace cudamem {

LaunchRun::LaunchRun(Program &Source, DeviceLibrary &Library,
                     const KernelInput &Input, StandIns &Guesses)
    : Input(Input), Parts(Source, Input, Guesses), Runner(Parts, Library),
      View{Source,          Input, Guesses, Parts.Objects, Parts.Values.Wrapped,
           Parts.Pace.Shown},
      Log(Input.Launch.Block[0], Parts.Pace.Shown) {
  Parts.Events.add(Log);
}

void LaunchRun::addObservers(bool OfBlock) {
#define OBSERVER(Name)                                                         \
  if (!OfBlock)                                                                \
    observe(observe##Name(View));
#define BLOCK_OBSERVER(Name)                                                   \
  if (OfBlock)                                                                 \
    observe(observe##Name(View));
#include "analysis/device/observers/Observers.def"
}

void LaunchRun::observe(std::unique_ptr<WarpObserver> New) {
  Parts.Events.add(*New);
  Others.push_back(std::move(New));
}

void LaunchRun::runWarp(const WarpPosition &Position, double Warps) {
  uint64_t Before = Parts.Store.requests();
  Runner.run(Position, Warps);
  Worked[{Position.Block, Position.Warp}] = Parts.Store.requests() != Before;
}

bool LaunchRun::works(const Shape &Block, unsigned Warp) {
  if (!Worked.contains({Block, Warp}))
    runWarp({Block, Warp, Block == Shape()}, 1);
  return Worked[{Block, Warp}];
}

void LaunchRun::runEdge() {
  if (Input.AssumedGridAxes)
    return;
  // Guards turn away all that lies past some index, so halving finds it.
  auto Last = [](unsigned Count, auto Works) {
    unsigned Low = 0, High = Count - 1;
    if (Works(High))
      return High;
    while (High - Low > 1)
      (Works((Low + High) / 2) ? Low : High) = (Low + High) / 2;
    return Low;
  };
  Shape Block = lastIndexOf(Input.Launch.Grid);
  unsigned Warps = warpsOf(Input.Launch.Block);
  if (!works(Block, Warps - 1) && !works(Block, 0) && works({}, 0)) {
    Block = {};
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Block[Axis] = Last(Input.Launch.Grid[Axis], [&](unsigned Index) {
        Shape Other = Block;
        Other[Axis] = Index;
        return works(Other, 0);
      });
  }
  Last(Warps, [&](unsigned Warp) { return works(Block, Warp); });
}

void LaunchRun::runEnds() {
  addObservers(false);
  Parts.Pace.IsThorough = Parts.Pace.RunsLoopsWhole = true;
  Parts.Pace.HurriedSteps = budget::ScenarioStepsBeforeHaste;
  works({}, 0);
  runEdge();
  if (Input.AssumedGridAxes)
    return;
  const Shape &Grid = Input.Launch.Grid;
  works(lastIndexOf(Grid), 0);
  works({Grid[0] > 1, Grid[1] > 1, 0}, 0);
}

void LaunchRun::sampleBlock(const Shape &Index, double Blocks, uint64_t Count,
                            bool SkipFirst) {
  const Shape &Block = Input.Launch.Block;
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
    unsigned Chosen = Next;
    if (Count == 1)
      Chosen = Warps / 2;
    else if (Next == 1 && Count > 2)
      Chosen = Block[1] > 1 ? SecondRow : 1;
    else if (Next)
      Chosen = std::max(Next * (Warps - 1) / unsigned(Count - 1),
                        Next - 1 + SecondRow);
    runWarp({Index, Chosen, SkipFirst}, Each);
  }
}

/// Edges are special, so the first, a middle and the last block are run.
void LaunchRun::sample(uint64_t Effort) {
  const Shape &Grid = Input.Launch.Grid;
  Parts.Pace.HurriedSteps =
      budget::LeastStepsBeforeHaste + budget::EffortsBeforeHaste * Effort;
  if (!Effort)
    return runWarp({}, warpsOf(Input.Launch));
  runWarp({}, 1);
  uint64_t Affordable = Effort / std::max<uint64_t>(Parts.Now.steps(), 1);
  double Blocks = volume(Grid);
  uint64_t Each = Affordable / std::min<uint64_t>(Blocks, 3);
  if (!Affordable) {
    // One more warp, from the middle, stands for all the others.
    double Warps = warpsOf(Input.Launch.Block);
    if (Blocks * Warps > 1)
      runWarp({{Grid[0] / 2, Grid[1] / 2, Grid[2] / 2},
               unsigned(Warps / 2),
               Blocks == 1},
              Blocks * Warps - 1);
    return;
  }
  sampleBlock({}, 1, std::max<uint64_t>(Each, 2), true);
  if (Blocks > 2)
    sampleBlock({Grid[0] / 2, Grid[1] / 2, Grid[2] / 2},
                Blocks - (Each ? 2 : 1), Each, false);
  if (Blocks == 2 || (Blocks > 2 && Each))
    sampleBlock(lastIndexOf(Grid), 1, Each, false);
}

void LaunchRun::runBlock() {
  addObservers(true);
  Parts.Pace.IsThorough = true;
  auto Run = [&](const Shape &Block, unsigned Warp) {
    Parts.Pace.HurriedSteps = Parts.Now.steps() + budget::WarpStepsBeforeHaste;
    works(Block, Warp);
  };
  unsigned Warps = warpsOf(Input.Launch.Block);
  for (unsigned Warp : {0U, std::min(1U, Warps - 1), Warps - 1})
    Run({}, Warp);
  bool UsesShared =
      std::ranges::count(Log.records(), Space::Shared, &AccessRecord::In);
  for (unsigned Warp = 2;
       UsesShared && Warp < Warps && Parts.Now.steps() < budget::BlockEffort;
       ++Warp)
    Run({}, Warp);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Shape Neighbour{};
    Neighbour[Axis] = 1;
    if (Input.Launch.Grid[Axis] > 1 && !(Input.AssumedGridAxes & 1U << Axis))
      Run(Neighbour, 0);
  }
  // Guards part the threads of the last block only.
  if (Shape Last = lastIndexOf(Input.Launch.Grid);
      !Input.AssumedGridAxes && Last != Shape{} &&
      Parts.Order.barriers() + UsesShared)
    for (unsigned Warp : {0U, Warps - 1})
      Run(Last, Warp);
}

void LaunchRun::runWhole() {
  Parts.Pace.RunsAllTrips = true;
  for (const Shape &Block :
       {Shape(),
        Input.AssumedGridAxes ? Shape() : lastIndexOf(Input.Launch.Grid)})
    for (unsigned Warp : llvm::seq<unsigned>(warpsOf(Input.Launch.Block)))
      works(Block, Warp);
}

void LaunchRun::run(uint64_t Effort) {
  addObservers(false);
  sample(Effort);
  // However little effort there is, faults need the warp that goes furthest.
  if (!Input.AssumedBlockAxes && Input.hasSizedBuffers())
    runEdge();
}

Profile LaunchRun::finish() {
  Profile Out{.Launch = Input.Launch};
  Out.IsBlockAssumed = Input.AssumedBlockAxes;
  Out.Work = Parts.Pace.work();
  Out.Steps = Parts.Now.steps();
  Out.RanOutOfSteps = Parts.Now.isSpent();
  StandInSet Guards = View.Guesses.those(Role::Guard, ~StandInSet(0));
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Out.GuardedAxes |=
        View.Guesses.those(settingGrid(Axis), Guards) ? 1U << Axis : 0;
  Out.WidensLate = Parts.Values.widensLate();
  Out.HasTooDeepCalls = Runner.metTooDeepCall();
  describeAccesses(View, Log, Out);
  Parts.Events.emit(&WarpObserver::finish, Out);
  return Out;
}

} // namespace cudamem
