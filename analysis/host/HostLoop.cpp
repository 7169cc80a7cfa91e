#include "analysis/host/HostLoop.h"

#include "analysis/host/Widener.h"
#include "analysis/interpreter/TripEstimator.h"

using namespace clang;

namespace cudamem {

namespace {

bool selectsDevice(const Stmt *Body, const Decl *Number) {
  bool Selects = false;
  walk(Body, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    const auto *Called = dyn_cast<CallExpr>(S);
    if (Called && Called->getNumArgs() == 1 &&
        identifierOf(Called->getDirectCallee()) == "cudaSetDevice")
      walk(Called->getArg(0), [&](const Stmt *Part, ArrayRef<const Stmt *>) {
        const auto *Name = dyn_cast<DeclRefExpr>(Part);
        Selects |= Name && Name->getDecl() == Number;
      });
  });
  return Selects;
}

/// Whether it has the like of `step % 2`.
bool takesTurns(const Stmt *Body) {
  bool Alternates = false;
  walk(Body, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    const auto *Operation = dyn_cast<BinaryOperator>(S);
    Alternates |=
        Operation && llvm::is_contained({BO_Rem, BO_And, BO_Xor, BO_XorAssign},
                                        Operation->getOpcode());
  });
  return Alternates;
}

class HostLoop {
public:
  HostLoop(const Loop &L, Interpreter &Runner, Runtime &Cuda)
      : L(L), Runner(Runner), H(Cuda.H), Copies(Cuda.Copies), Work(Cuda.Work),
        Arguments(Cuda.Arguments), Exit(Runner.newJoin()),
        StartSteps(H.Now.steps()), StartEvents(H.Here.events()),
        StartUses(Arguments.uses()), Widening(H, Copies) {}
  void run();

private:
  void recogniseDeviceCount();
  bool test();
  void iterate();
  bool staysConcrete();
  bool isEventful() const { return H.Here.events() != StartEvents; }

  const Loop &L;
  Interpreter &Runner;
  HostCore &H;
  CopyRecords &Copies;
  const PendingWork &Work;
  const ProgramArguments &Arguments;
  Join Exit;
  uint64_t StartSteps, StartEvents, StartUses;
  Widener Widening;
  TripEstimator Estimator;
  uint64_t Trips = 0;
  Value Holds;
  /// The trips left, by the stand-ins; 0 when they cannot be foreseen.
  uint64_t Left = 0;
  bool IsAbstract = false;
};

/// A loop that selects a device by `i` for each `i` below an unknown counts
/// GPUs.
void HostLoop::recogniseDeviceCount() {
  const auto *Order = dyn_cast_or_null<BinaryOperator>(L.Condition);
  SymbolSet Leaves = H.Names.leaves(Holds.Symbol);
  if (!Order || Leaves.size() != 1)
    return;
  const Symbol &Count = H.Names[Leaves[0]];
  const Decl *Counter = Order->getLHS()->getReferencedDeclOfCallee();
  if (Counter && !Trips && Order->getOpcode() == BO_LT &&
      H.Names[Holds.Symbol].Right.Id == Leaves[0] &&
      Count.Origins != FromDeviceCount &&
      H.Source.Code.reachesRuntime(H.Here.frame()->Function) &&
      selectsDevice(L.Body, Counter))
    H.Names.set(Role::CountsGpus, Leaves[0]);
  if (H.Names.has(Role::CountsGpus, Leaves[0]) && H.Names[Holds.Symbol].Op) {
    H.Names[Holds.Symbol].Origins = FromDeviceCount;
    Holds.Bits = H.Names.evaluate(Holds.Symbol, UsualGpus);
  }
}

bool HostLoop::test() {
  LoopTest Test = Runner.testLoop(L);
  if (!H.Now.active())
    return false;
  Holds = Unknowns::refine(H.Now, Test.Holds);
  bool WasEven = Trips < 2 || Left;
  Estimator.observe(std::move(Test.Gap), /*IsNext=*/true);
  Left = WasEven ? Estimator.tripsLeft(H.Now.active()) : 0;

  recogniseDeviceCount();
  if (SymbolSet Leaves = H.Names.leaves(Holds.Symbol);
      Trips == 1 && isEventful())
    for (SymbolId Leaf : Leaves)
      H.Names.set(Role::CountsSteps, Leaf);
  Split Sides = H.Values.split(Holds, nullptr, nullptr);
  // A loop over the GPUs is followed as on a machine with two, for otherwise
  // every device number would be unknown.
  bool IsOverDevices = H.Names[Holds.Symbol].Origins == FromDeviceCount &&
                       Trips <= budget::MaxWholeHostTrips && !IsAbstract;
  if (IsOverDevices && (Sides.Likely || isEventful())) {
    (Sides.Likely ? Sides.False : Sides.True) = 0;
    Holds = Value::integer(Sides.Likely);
    H.Values.assumeTwoDevices();
    if (!Sides.Likely) {
      // More GPUs could do more to the buffers that the loop copies.
      Copies.readThoseOfLoop();
      H.Here.innermost().IsAbstract = true;
    }
  }
  Runner.leaveIf(Holds, false, Sides, Exit);
  return H.Now.active();
}

void HostLoop::iterate() {
  ++H.Here.innermost().Iteration;
  H.Events.emit(&HostObserver::iterationEnded, Runner.runIteration(L, Exit));
  ++Trips;
}

bool HostLoop::staysConcrete() {
  uint64_t Spent = H.Now.steps() - StartSteps;
  // The second iteration shows what is repeated for nothing.
  if (Trips < (isEventful() ? 2U : 1U))
    return true;
  // The third shows whether two buffers that take turns are waited for.
  if (Trips == 2 && isEventful() && H.Here.loops().size() == 1 &&
      Work.HasHostMemory && takesTurns(L.Body))
    return true;
  if (Arguments.uses() != StartUses && Holds.isConstant() && !isEventful() &&
      Trips < budget::MaxCheapTrips)
    return true;
  // Rounding up to a power of 2 and the like, whose result shapes a launch.
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(L.Increment);
  bool Doubles = Step && Step->getOpcode() != BO_AddAssign &&
                 Step->getOpcode() != BO_SubAssign;
  if (!isEventful() && Holds.Bits && (Doubles || !L.Increment) &&
      Trips < budget::MaxCheapTrips &&
      Spent / Trips < budget::TinyIterationSteps)
    return true;
  if (H.Now.steps() > budget::StepsBeforeNoWholeLoops)
    return false;
  bool IsShort = Left && Trips + Left <= budget::MaxWholeHostTrips;
  if (Holds.isConstant() && IsShort)
    return Spent + Spent / Trips * Left <
           (isEventful() ? budget::GpuLoopSteps : budget::CheapHostLoopSteps);
  if (isEventful())
    return (Doubles || isa<CXXForRangeStmt>(L.Statement)) &&
           Holds.isConstant() && Spent < budget::GpuLoopSteps / 4 &&
           Trips < budget::MaxWholeHostTrips;
  return Holds.Bits && (!Left || IsShort) && Trips < budget::MaxCheapTrips &&
         Spent < budget::CheapHostLoopSteps / 2;
}

void HostLoop::run() {
  unsigned Unlikely = H.Now.doubt().UnlikelyBranches;
  H.Here.enterLoop(L.Statement);
  Memory Head = H.Now.memory(), EarlierHead = Head;
  if (isa<DoStmt>(L.Statement))
    iterate();
  unsigned Passes = 0;
  bool IsLast = false, Widens = false;
  // Buffers that take turns stay known if a pass covers two iterations.
  bool TakesTurns = false, IsMidPass = false;
  while (H.Now.active()) {
    if (Widens && !IsMidPass) {
      IsLast =
          !Widening.widen(Head, FromImprecision | (isEventful() || !Holds.Bits
                                                       ? 0
                                                       : FromUnfinishedLoop)) &&
          Passes;
      IsAbstract = true;
      H.Here.innermost().IsAbstract = true;
      if (++Passes > (H.Seen.WasCutShort ? 1 : budget::MaxAbstractPasses)) {
        Runner.loseTrack();
        IsLast = true;
      }
    }
    Memory Start = H.Now.memory();
    Interpreter::Scope Declaration(Runner);
    // Only the test can tell whether to go on, so it is undone if we do not.
    std::optional<Path> Untested;
    if (!Widens && Trips)
      Untested = H.Now.fork();
    if (!test())
      break;
    if (IsLast) {
      H.Now.setActive(0);
      break;
    }
    if (!Widens && !staysConcrete()) {
      if (Holds.isConstant() && Left)
        H.Here.innermost().Trips = Trips + Left;
      H.Now.resume(std::move(*Untested));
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
    H.Here.innermost().Trips = Trips;
  Runner.arriveAt(Exit);
  H.Now.setUnlikelyBranches(Unlikely);
  H.Here.leaveLoop();
}

} // namespace

void runHostLoop(const Loop &L, Interpreter &Runner, Runtime &Cuda) {
  HostLoop(L, Runner, Cuda).run();
}

} // namespace cudamem
