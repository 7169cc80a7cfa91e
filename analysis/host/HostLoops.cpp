// Host loops. Short ones are run as they are. For the rest, a few real
// iterations are followed by abstract ones, in which all that changes is
// unknown, until nothing new changes. The last of those stands for every later
// iteration.

#include "analysis/host/HostThread.h"

#include "analysis/facts/Budgets.h"
#include "analysis/host/Runtime.h"
#include "analysis/host/Widener.h"

using namespace clang;

namespace cudamem {
namespace {

bool selectsDevice(const Stmt *Body, const Decl *Number) {
  bool Selects = false;
  walk(Body, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    const auto *Called = dyn_cast<CallExpr>(S);
    Selects |= Called && Called->getNumArgs() == 1 &&
               identifierOf(Called->getDirectCallee()) == "cudaSetDevice" &&
               Called->getArg(0)->getReferencedDeclOfCallee() == Number;
  });
  return Selects;
}

} // namespace

class HostLoop {
public:
  HostLoop(HostThread &H, const Loop &L)
      : H(H), L(L), Exit(H.newJoin()), StartSteps(H.Steps),
        StartEvents(H.Cuda.events()), Widening(H) {}
  void run();

private:
  void recogniseDeviceCount();
  bool test();
  void iterate();
  bool staysConcrete();
  bool isEventful() const { return H.Cuda.events() != StartEvents; }

  HostThread &H;
  const Loop &L;
  Join Exit;
  uint64_t StartSteps, StartEvents;
  Widener Widening;
  uint64_t Trips = 0;
  Value Holds;
  std::optional<int64_t> Gap;
  /// The trips left, by the stand-ins.
  std::optional<uint64_t> Left;
  bool IsAbstract = false;
};

/// A loop that selects device `i` for each `i` below an unknown counts GPUs.
void HostLoop::recogniseDeviceCount() {
  const auto *Order = dyn_cast_or_null<BinaryOperator>(L.Condition);
  SymbolSet Leaves = H.Names.leaves(Holds.Symbol);
  if (!Order || Leaves.size() != 1)
    return;
  Symbol &Count = H.Names[Leaves[0]];
  const Decl *Counter = Order->getLHS()->getReferencedDeclOfCallee();
  Count.IsTakenAsTwo |= Counter && !Trips && Order->getOpcode() == BO_LT &&
                        H.Names[Holds.Symbol].Right.Id == Leaves[0] &&
                        Count.Origins != FromDeviceCount &&
                        H.Source.Code.reachesRuntime(H.Top->Function) &&
                        selectsDevice(L.Body, Counter);
  if (Count.IsTakenAsTwo && H.Names[Holds.Symbol].Op) {
    H.Names[Holds.Symbol].Origins = FromDeviceCount;
    Holds.Bits = H.Names.evaluate(Holds.Symbol, 2);
  }
}

bool HostLoop::test() {
  LoopTest Test = H.testLoop(L);
  if (!H.Now.Active)
    return false;
  Holds = Symbols::refine(H.Now, Test.Holds);
  int64_t Step = Gap && Test.Gap ? uint64_t(*Gap) - Test.Gap->Bits : 0;
  bool WasLinear = Trips < 2 || Left;
  Left.reset();
  if (Step > 0 && Test.Gap->Bits > 0 && WasLinear)
    Left = (Test.Gap->Bits - 1) / Step + 1;
  if (Test.Gap)
    Gap = Test.Gap->Bits;

  recogniseDeviceCount();
  Split Sides = H.split(Holds, nullptr, nullptr);
  // A loop over the GPUs is followed as on a machine with two, for otherwise
  // every device number would be unknown.
  bool IsOverDevices = H.Names[Holds.Symbol].Origins == FromDeviceCount &&
                       Trips <= budget::MaxWholeHostTrips && !IsAbstract;
  if (IsOverDevices && (Sides.Likely || isEventful())) {
    (Sides.Likely ? Sides.False : Sides.True) = 0;
    Holds = Value::integer(Sides.Likely);
    H.AssumesTwoDevices = true;
    if (!Sides.Likely)
      H.Cuda.assumedDeviceCount();
  }
  H.leaveIf(Holds, false, Sides, Exit);
  return H.Now.Active;
}

void HostLoop::iterate() {
  H.Cuda.nextIteration();
  uint64_t Outside = std::exchange(H.FurthestJump, UINT64_MAX);
  H.runIteration(L, Exit);
  H.Cuda.endIteration(/*WasLeftEarly=*/H.FurthestJump <= Exit.Serial);
  H.FurthestJump = std::min(H.FurthestJump, Outside);
  ++Trips;
}

bool HostLoop::staysConcrete() {
  uint64_t Spent = H.Steps - StartSteps;
  // The second iteration shows what is repeated for nothing.
  if (Trips < (isEventful() ? 2U : 1U))
    return true;
  // Rounding up to a power of 2 and the like, whose result shapes a launch.
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(L.Increment);
  bool Doubles = Step && Step->getOpcode() != BO_AddAssign &&
                 Step->getOpcode() != BO_SubAssign;
  if (!isEventful() && Holds.Bits && (Doubles || !L.Increment) &&
      Trips < budget::MaxCheapTrips &&
      Spent / Trips < budget::TinyIterationSteps)
    return true;
  if (H.Steps > budget::StepsBeforeNoWholeLoops)
    return false;
  bool IsShort = Left && Trips + *Left <= budget::MaxWholeHostTrips;
  if (Holds.isConstant() && IsShort)
    return Spent + Spent / Trips * *Left <
           (isEventful() ? budget::GpuLoopSteps : budget::CheapHostLoopSteps);
  if (isEventful())
    return (Doubles || isa<CXXForRangeStmt>(L.Statement)) &&
           Holds.isConstant() && Spent < budget::GpuLoopSteps / 4 &&
           Trips < budget::MaxWholeHostTrips;
  return Holds.Bits && (!Left || IsShort) && Trips < budget::MaxCheapTrips &&
         Spent < budget::CheapHostLoopSteps / 2;
}

void HostLoop::run() {
  unsigned Detours = H.Now.Detours;
  H.Cuda.enterLoop(L.Statement);
  Memory Head = H.Now.Held, EarlierHead = Head;
  if (isa<DoStmt>(L.Statement))
    iterate();
  unsigned Passes = 0;
  bool IsLast = false, Widens = false;
  // Buffers that take turns stay known if a pass covers two iterations.
  bool TakesTurns = false, IsMidPass = false;
  while (H.Now.Active) {
    if (Widens && !IsMidPass) {
      IsLast =
          !Widening.widen(Head, FromImprecision | (isEventful() || !Holds.Bits
                                                       ? 0
                                                       : FromUnfinishedLoop)) &&
          Passes;
      IsAbstract = true;
      H.Cuda.beginAbstractPass();
      if (++Passes > (H.WasCutShort ? 1 : budget::MaxAbstractPasses)) {
        H.loseTrack();
        IsLast = true;
      }
    }
    Memory Start = H.Now.Held;
    Interpreter::Scope Declaration(H);
    // Only the test can tell whether to go on, so it is undone if we do not.
    std::optional<Path> Untested;
    if (!Widens && Trips)
      Untested = H.Now;
    if (!test())
      break;
    if (IsLast) {
      H.Now.Active = 0;
      break;
    }
    if (!Widens && !staysConcrete()) {
      if (Holds.isConstant() && Left)
        H.Cuda.countTrips(Trips + *Left);
      H.Now = std::move(*Untested);
      Widens = true;
      TakesTurns = Trips > 1 && isEventful() &&
                   Widening.swapsPointers(Head, EarlierHead);
      if (TakesTurns)
        Head = EarlierHead;
      continue;
    }
    if (!IsMidPass)
      EarlierHead = std::exchange(Head, std::move(Start));
    IsMidPass = TakesTurns && !IsMidPass;
    iterate();
  }
  if (!Widens && Holds.isConstant() && !Exit.Saved)
    H.Cuda.countTrips(Trips);
  H.arriveAt(Exit);
  H.Now.Detours = Detours;
  H.Cuda.leaveLoop();
}

void HostThread::runLoop(const Loop &L) { HostLoop(*this, L).run(); }

} // namespace cudamem
