#include "analysis/device/LoopSampler.h"

#include "analysis/facts/Budgets.h"
#include "analysis/interpreter/TripEstimator.h"
#include "analysis/syntax/Walk.h"

using namespace clang;

namespace cudamem {

namespace {

/// A variable that moves by the same amount in each iteration.
struct Counter {
  ObjectId Id;
  int64_t Offset, Size;
  Value Step;
};

struct Change {
  llvm::SmallVector<Counter, 4> Counters;
  /// Objects that changed in some other way.
  llvm::SmallVector<ObjectId, 4> Irregular;
};

class LoopSampler {
public:
  LoopSampler(const Loop &L, Interpreter &Runner, State &Now,
              WarpValues &Values, WarpMemory &Store, Sampling &Pace,
              Ordering &Order)
      : L(L), Runner(Runner), Now(Now), Values(Values), Store(Store),
        Pace(Pace), Order(Order), Exit(Runner.newJoin()),
        StartSteps(Now.steps()), StartBarriers(Order.barriers()),
        Outer(Pace.Iteration) {}
  void run();

private:
  bool test();
  void iterate(double Times);
  Change changeSince(const Memory &Before);
  void learn();
  uint64_t stride(uint64_t Left) const;
  void skip(uint64_t Count);
  void forgetIrregular();
  void confineDoubt();

  const Loop &L;
  Interpreter &Runner;
  State &Now;
  WarpValues &Values;
  WarpMemory &Store;
  Sampling &Pace;
  Ordering &Order;
  Join Exit;
  uint64_t StartSteps, StartBarriers, Outer;

  uint64_t Index = 0, Runs = 0;
  unsigned UnknownTrips = 0;
  TripEstimator Trips;
  Memory Start, Head;
  Change Moves;
  std::optional<uint64_t> LastSignature;
  bool IsSteady = true;
  bool WasSkipped = false, WasCompared = false;
  /// It has a counter and a bound that no other thread can change.
  bool IsCounted = true;
};

bool LoopSampler::test() {
  LoopTest Test = Runner.testLoop(L);
  if (!Now.active())
    return false;
  const Value &Holds = Test.Holds;
  Trips.observe(std::move(Test.Gap), !WasSkipped);
  const std::optional<Value> &Gap = Trips.gap();
  // A counter with a bound that the compiler does not know is not unrolled
  // away.
  if (const auto *Compared = dyn_cast_or_null<BinaryOperator>(L.Condition);
      Compared && !Index && Holds.IsRuntime && Gap)
    if (const auto *Name =
            dyn_cast<DeclRefExpr>(Compared->getLHS()->IgnoreParenImpCasts());
        Name && Name->getType()->isIntegerType() &&
        Runner.frame()->Variables.contains(Name->getDecl())) {
      Value Address = Runner.evaluate(Name);
      Value Held = Store.load(Address, Name->getType(), nullptr);
      Held.IsRuntime = true;
      Store.store(Address, Name->getType(), std::move(Held), nullptr);
    }

  bool IsUnknown = Holds.Unknown & Now.active();
  IsCounted &= L.Condition &&
               !isa<IntegerLiteral, CXXBoolLiteralExpr>(
                   L.Condition->IgnoreParenImpCasts()) &&
               !IsUnknown && !Values.isLoaded(Holds);
  if (IsUnknown && ++UnknownTrips > budget::MaxUnknownTrips) {
    Now.raise(Doubt::SkippedIterations);
    forgetIrregular();
    return false;
  }
  // That a loop of unknown length runs at all is no guess worth doubting.
  bool IsSafeStart =
      !Index && !Now.doubts(Doubt::Guess) && Store.position().IsFirstBlock &&
      Holds.isUniform(Now.active()) && Gap && Gap->isUniform(Now.active());
  Split Sides = Values.split(Holds, nullptr, nullptr);
  if (IsSafeStart)
    Now.setDoubt(Doubt::Guess, false);
  // A loop that the stand-ins never enter is still looked at once.
  if (!Index && !Sides.True && Holds.StandIns)
    Sides = Values.split(Holds, L.Body, nullptr);
  else if (!Index && Holds.StandIns)
    Values.markAsSeen(L.Body);
  Runner.leaveIf(Holds, false, Sides, Exit);
  return Now.active();
}

void LoopSampler::iterate(double Times) {
  double Weight = Pace.weight();
  Pace.setWeight(Weight * Times);
  uint64_t Around = std::exchange(Pace.Shown.Signature, 0);
  uint64_t Surprises = Pace.Shown.Surprises;
  Pace.Iteration = llvm::hash_combine(Outer, Index);
  Runner.runIteration(L, Exit);
  Pace.setWeight(Weight);
  uint64_t Own = Pace.Shown.Signature;
  IsSteady &=
      LastSignature.value_or(Own) == Own && Surprises == Pace.Shown.Surprises;
  // The enclosing loop must see the same, however many iterations we ran.
  Pace.Shown.Signature = LastSignature == Own ? Around : Around * 31 + Own;
  LastSignature = Own;
  ++Index;
  ++Runs;
}

Change LoopSampler::changeSince(const Memory &Before) {
  Change Found;
  for (ObjectId Id : Now.memory().differences(Before)) {
    const Contents &Old = Now.readIn(Before, Id);
    for (const Cell &C : Now.read(Id).Cells) {
      if (!(~C.Held.Unknown & Now.active()))
        continue;
      const Cell *Was = Old.find(C.Offset, C.Size);
      if (Was && !(~equalLanes(C.Held, Was->Held) & Now.active()))
        continue;
      if (Was && C.Held.Kind != ValueKind::Real &&
          !(Was->Held.Unknown & Now.active()))
        Found.Counters.push_back(
            {Id, C.Offset, C.Size,
             compute(Operator::Subtract, C.Held, Was->Held, LongType)});
      else if (Was || Now.read(Id).Cells.size() > 1 || Runs > 1)
        Found.Irregular.push_back(Id);
    }
  }
  return Found;
}

/// Compares what the last iteration did to variables with the one before.
void LoopSampler::learn() {
  Change Latest = changeSince(Head);
  if (Runs > 1) {
    WasCompared = true;
    llvm::erase_if(Latest.Counters, [&](const Counter &C) {
      bool MovesAlike = llvm::any_of(Moves.Counters, [&](const Counter &Old) {
        return Old.Id == C.Id && Old.Offset == C.Offset &&
               !(~equalLanes(Old.Step, C.Step) & Now.active());
      });
      if (!MovesAlike)
        Latest.Irregular.push_back(C.Id);
      return !MovesAlike;
    });
    IsSteady &= Latest.Irregular.empty() &&
                Latest.Counters.size() == Moves.Counters.size();
  }
  Moves = std::move(Latest);
}

/// How many iterations the next one stands for.
uint64_t LoopSampler::stride(uint64_t Left) const {
  if (Pace.RunsAllTrips)
    return 1;
  auto Known = Pace.Habits.find(L.Statement);
  bool WasSeen = Known != Pace.Habits.end();
  bool WasSteady = WasSeen && Known->second.IsSteady;
  // One iteration will do, unless this warp moves variables that others did
  // not.
  bool IsFamiliar = WasSteady && !Pace.IsThorough &&
                    Known->second.Counters == Moves.Counters.size();
  if (Left > 1 && Now.steps() > Pace.HurriedSteps)
    return Left;
  if (Left <= 1 || Runs < (IsFamiliar ? 1 : 2))
    return 1;
  // The last iteration often differs, so it is run while that is cheap.
  if (IsSteady && (!WasSeen || WasSteady))
    return WasSeen && Now.steps() > Pace.HurriedSteps / budget::LastTripShare
               ? Left
               : Left - 1;
  uint64_t Spent = Now.steps() - StartSteps;
  if (Runs < budget::OpeningTrips && Spent < budget::CostlyKernelLoopSteps)
    return 1;
  if (Pace.RunsLoopsWhole && Index + Left <= budget::MaxWholeScenarioTrips &&
      Spent / Runs * (Runs + Left) < budget::CostlyKernelLoopSteps / 2)
    return 1;
  if (Spent > budget::CheapKernelLoopSteps)
    return Left > 2 && Runs <= budget::OpeningTrips ? Left / 2 : Left;
  if (Index + Left <= budget::MaxWholeKernelTrips)
    return 1;
  // An odd stride meets every phase of a pattern that repeats in a power of 2.
  return std::min(Left, (Index + Left) / budget::LoopSamples | 1);
}

void LoopSampler::forgetIrregular() {
  for (ObjectId Id : Moves.Irregular) {
    Now.raise(Doubt::SkippedIterations);
    // A stale value that all lanes share is as good as any; one that differs
    // between lanes would invent a pattern.
    const Contents &Held = Now.read(Id);
    if (Held.Cells.size() != 1 || !Held.Cells[0].Held.isUniform(Now.active()))
      Now.eraseCells(Id, 0, ToTheEnd);
  }
}

void LoopSampler::skip(uint64_t Count) {
  for (const Counter &C : Moves.Counters) {
    const Cell *Current = Now.read(C.Id).find(C.Offset, C.Size);
    if (!Current)
      continue;
    Value Moved = Current->Held;
    auto At = [&](unsigned Lane) {
      uint64_t Distance = C.Step.at(Lane) * Count;
      return Moved.Kind == ValueKind::Pointer
                 ? advanceWithinObject(Moved.at(Lane), Distance)
                 : int64_t(Moved.at(Lane) + Distance);
    };
    if (Moved.PerLane || C.Step.PerLane)
      Moved.fill(At);
    else
      Moved.Bits = At(0);
    Now.writeCell(addressOf(C.Id) + C.Offset, C.Size, std::move(Moved),
                  Now.active());
  }
  forgetIrregular();
  // In haste, a single iteration may be all that has been seen of the loop.
  auto Known = Pace.Habits.find(L.Statement);
  WasCompared |= Known != Pace.Habits.end() && Known->second.IsSteady;
  if (!IsSteady || !WasCompared)
    Now.raise(Doubt::SkippedIterations);
  Index += Count;
  Order.emit(&WarpObserver::skippedIterations);
  if (Order.barriers() != StartBarriers)
    Order.emit(&WarpObserver::mayHavePassedBarrier);
}

/// Skipped iterations can have changed only what the loop names. With that
/// forgotten, what follows the loop is certain again.
void LoopSampler::confineDoubt() {
  llvm::SmallSetVector<ObjectId, 8> Changed;
  bool MayLeave = false;
  walk(L.Statement, [&](const Stmt *S, ArrayRef<const Stmt *> Above) {
    MayLeave |= isa<ReturnStmt, GotoStmt>(S);
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    auto Variable = Name ? Runner.frame()->Variables.find(Name->getDecl())
                         : Runner.frame()->Variables.end();
    const auto *Cast =
        Above.empty() ? nullptr : dyn_cast<ImplicitCastExpr>(Above.back());
    if (Variable != Runner.frame()->Variables.end() &&
        !Name->getType().isConstQualified() &&
        !(Cast && Cast->getCastKind() == CK_LValueToRValue))
      Changed.insert(objectOf(Variable->second.first(Now.active())));
  });
  if (MayLeave)
    return;
  Changed.insert_range(Now.memory().differences(Start));
  for (ObjectId Id : Changed)
    if (const Object *O = Now.object(Id); O && O->Kind == Storage::Stack) {
      // A pointer still tells its object.
      llvm::SmallVector<Cell> Kept(Now.read(Id).Cells);
      for (Cell &C : Kept) {
        C.Held.Unknown = AllLanes;
        C.Held.LanesAgree = false;
        C.Held.DataStep = 0;
        Now.writeCell(addressOf(Id) + C.Offset, C.Size, std::move(C.Held),
                      Now.active());
      }
    }
  Now.setDoubt(Doubt::SkippedIterations, false);
}

void LoopSampler::run() {
  PathDoubt AtEntry = Now.doubt();
  uint64_t SignalsBefore = Order.signals();
  if (Pace.IsThorough)
    Start = Now.memory();
  if (isa<DoStmt>(L.Statement))
    Runner.runIteration(L, Exit);
  while (Now.active()) {
    Interpreter::Scope Declaration(Runner);
    if (!test())
      break;
    if (Runs && !WasSkipped)
      learn();
    uint64_t Left = Moves.Counters.empty() ? 0 : Trips.tripsLeft(Now.active());
    bool IsEndless =
        !Left && (Runs >= budget::MaxUnforeseenTrips ||
                  (Runs > budget::LoopSamples &&
                   Now.steps() - StartSteps > budget::CostlyKernelLoopSteps));
    if (IsEndless || (Runs && !Pace.RunsAllTrips &&
                      (Left ? Now.steps() > budget::StepsBeforeSingleIterations
                            : Runs > 1 && Now.steps() > Pace.HurriedSteps))) {
      Now.raise(Doubt::SkippedIterations);
      forgetIrregular();
      break;
    }
    uint64_t Times = stride(Left);
    Head = Now.memory();
    iterate(Times);
    WasSkipped = Times > 1 && Now.active();
    if (WasSkipped)
      skip(Times - 1);
  }
  // One step of a variable does not tell a sum from a product.
  if (WasCompared || (Runs > 1 && !IsSteady)) {
    LoopHabit &Habit = Pace.Habits[L.Statement];
    Habit = {Habit.IsSteady && IsSteady, Moves.Counters.size()};
  }
  Runner.arriveAt(Exit);
  Pace.Iteration = Outer;
  if (Pace.IsThorough && Now.active() && Now.doubts(Doubt::SkippedIterations) &&
      !AtEntry.Reasons.has(Doubt::SkippedIterations)) {
    Order.emit(&WarpObserver::skippedIterations);
    if (Order.barriers() != StartBarriers)
      Order.emit(&WarpObserver::mayHavePassedBarrier);
    confineDoubt();
  }
  // It may have waited for another warp's flag.
  if (!IsCounted && Order.signals() != SignalsBefore)
    Order.possibleBarrier();
  Now.reconverge(AtEntry);
}

} // namespace

void sampleLoop(const Loop &L, Interpreter &Runner, State &Now,
                WarpValues &Values, WarpMemory &Store, Sampling &Pace,
                Ordering &Order) {
  LoopSampler(L, Runner, Now, Values, Store, Pace, Order).run();
}

} // namespace cudamem
