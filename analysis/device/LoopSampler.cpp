// Runs a few iterations of a long loop and lets them stand for the rest.
//
// The first iterations show how each variable moves, and the loop's condition
// shows how many are left. Skipping is then a multiplication. A loop whose
// iterations differ is run whole if that is cheap, and sampled evenly if not.

#include "analysis/device/Warp.h"
#include "analysis/facts/Budgets.h"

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

} // namespace

class LoopSampler {
public:
  LoopSampler(Warp &W, const Loop &L)
      : W(W), L(L), Exit(W.newJoin()), StartSteps(W.Steps),
        StartBarriers(W.Barriers), Outer(W.Iteration) {}
  void run();

private:
  bool test();
  void iterate(double Times);
  Change changeSince(const Memory &Before);
  void learn();
  uint64_t tripsLeft() const;
  uint64_t stride(uint64_t Left) const;
  void skip(uint64_t Count);
  void forgetIrregular();

  Warp &W;
  const Loop &L;
  Join Exit;
  uint64_t StartSteps;
  unsigned StartBarriers;
  uint64_t Outer;

  uint64_t Index = 0, Runs = 0;
  unsigned UnknownTrips = 0;
  /// How far the condition is from failing, and how much of that the last two
  /// iterations each closed.
  std::optional<Value> Gap, Closing, EarlierClosing;
  Memory Head;
  Change Moves;
  std::optional<uint64_t> LastSignature;
  bool IsSteady = true;
  bool WasSkipped = false;
  /// It has a counter and a bound that no other thread can change.
  bool IsCounted = true;
};

bool LoopSampler::test() {
  LoopTest Test = W.testLoop(L);
  if (!W.Now.Active)
    return false;
  const Value &Holds = Test.Holds;
  if (Gap && Test.Gap && !WasSkipped)
    EarlierClosing = std::exchange(
        Closing, compute(Operator::Subtract, *Gap, *Test.Gap, LongType));
  Gap = std::move(Test.Gap);
  // A counter with a bound that the compiler does not know is not unrolled
  // away.
  if (const auto *Order = dyn_cast_or_null<BinaryOperator>(L.Condition);
      Order && !Index && Holds.IsRuntime && Gap)
    if (const auto *Name =
            dyn_cast<DeclRefExpr>(Order->getLHS()->IgnoreParenImpCasts());
        Name && Name->getType()->isIntegerType() &&
        W.Top->Variables.contains(Name->getDecl())) {
      Value Address = W.evaluate(Name);
      Value Held = W.load(Address, Name->getType(), nullptr);
      Held.IsRuntime = true;
      W.store(Address, Name->getType(), std::move(Held), nullptr);
    }

  bool IsUnknown = Holds.Unknown & W.Now.Active;
  IsCounted &= Gap && !IsUnknown && !W.Guesses.loaded(Holds.StandIns);
  if (IsUnknown && ++UnknownTrips > budget::MaxUnknownTrips) {
    W.IsApproximate = true;
    forgetIrregular();
    return false;
  }
  // That a loop of unknown length runs at all is no guess worth doubting.
  bool IsSafeStart = !Index && !W.IsGuessedPath && W.Position.IsFirstBlock &&
                     Holds.isUniform(W.Now.Active) && Gap &&
                     Gap->isUniform(W.Now.Active);
  Split Sides = W.split(Holds, nullptr, nullptr);
  W.IsGuessedPath &= !IsSafeStart;
  // A loop that the stand-ins never enter is still looked at once.
  if (!Index && !Sides.True && Holds.StandIns)
    Sides = W.split(Holds, L.Body, nullptr);
  else if (!Index && Holds.StandIns)
    W.SidesRun[{L.Body, nullptr}] = 3;
  W.leaveIf(Holds, false, Sides, Exit);
  return W.Now.Active;
}

void LoopSampler::iterate(double Times) {
  double Weight = W.Weight;
  W.setWeight(Weight * Times);
  uint64_t Around = std::exchange(W.Log.Signature, 0);
  uint64_t Surprises = W.OpenBranches + W.Log.RecordPieces;
  W.Iteration = llvm::hash_combine(Outer, Index);
  W.runIteration(L, Exit);
  W.setWeight(Weight);
  uint64_t Own = W.Log.Signature;
  IsSteady &= LastSignature.value_or(Own) == Own &&
              Surprises == W.OpenBranches + W.Log.RecordPieces;
  // The enclosing loop must see the same, however many iterations we ran.
  W.Log.Signature = LastSignature == Own ? Around : Around * 31 + Own;
  LastSignature = Own;
  ++Index;
  ++Runs;
}

Change LoopSampler::changeSince(const Memory &Before) {
  Change Found;
  for (ObjectId Id : W.Now.Held.differences(Before)) {
    const Contents &Old = W.readIn(Before, Id);
    for (const Cell &C : W.read(Id).Cells) {
      if (!(~C.Held.Unknown & W.Now.Active))
        continue;
      const Cell *Was = Old.find(C.Offset, C.Size);
      if (Was && !(~equalLanes(C.Held, Was->Held) & W.Now.Active))
        continue;
      if (Was && C.Held.Kind != ValueKind::Real &&
          !(Was->Held.Unknown & W.Now.Active))
        Found.Counters.push_back(
            {Id, C.Offset, C.Size,
             compute(Operator::Subtract, C.Held, Was->Held, LongType)});
      else if (Was || W.read(Id).Cells.size() > 1 || Runs > 1)
        Found.Irregular.push_back(Id);
    }
  }
  return Found;
}

/// Compares what the last iteration did to variables with the one before.
void LoopSampler::learn() {
  Change Latest = changeSince(Head);
  if (Runs > 1) {
    llvm::erase_if(Latest.Counters, [&](const Counter &C) {
      bool MovesAlike = llvm::any_of(Moves.Counters, [&](const Counter &Old) {
        return Old.Id == C.Id && Old.Offset == C.Offset &&
               !(~equalLanes(Old.Step, C.Step) & W.Now.Active);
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

/// Counting the iteration about to start; 0 when it cannot be foreseen.
uint64_t LoopSampler::tripsLeft() const {
  LaneMask Active = W.Now.Active;
  if (!Gap || !Closing || ((Gap->Unknown | Closing->Unknown) & Active) ||
      Moves.Counters.empty() ||
      (EarlierClosing && (~equalLanes(*Closing, *EarlierClosing) & Active)))
    return 0;
  uint64_t Fewest = UINT64_MAX;
  for (unsigned Lane : lanes(Active)) {
    int64_t Step = Closing->at(Lane);
    if (Step <= 0 || Gap->at(Lane) <= 0)
      return 0;
    Fewest = std::min<uint64_t>(Fewest, (Gap->at(Lane) - 1) / Step + 1);
    if (!Gap->PerLane && !Closing->PerLane)
      break;
  }
  return Fewest;
}

/// How many iterations the next one stands for.
uint64_t LoopSampler::stride(uint64_t Left) const {
  auto Known = W.Habits.find(L.Statement);
  bool WasSeen = Known != W.Habits.end();
  bool WasSteady = WasSeen && Known->second.IsSteady;
  // One iteration will do, unless this warp moves variables that others did
  // not.
  bool IsFamiliar =
      WasSteady && Known->second.Counters == Moves.Counters.size();
  if (Left > 1 && W.Steps > W.HurriedSteps)
    return Left;
  if (Left <= 1 || Runs < (IsFamiliar ? 1 : 2))
    return 1;
  // The last iteration often differs, so it is run while that is cheap.
  if (IsSteady && (!WasSeen || WasSteady))
    return WasSeen && W.Steps > W.HurriedSteps / budget::LastTripShare
               ? Left
               : Left - 1;
  uint64_t Spent = W.Steps - StartSteps;
  if (Runs < budget::OpeningTrips && Spent < budget::CostlyKernelLoopSteps)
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
    W.IsApproximate = true;
    // A stale value that all lanes share is as good as any; one that differs
    // between lanes would invent a pattern.
    const Contents &Held = W.read(Id);
    if (Held.Cells.size() != 1 || !Held.Cells[0].Held.isUniform(W.Now.Active))
      W.eraseCells(Id, 0, ToTheEnd);
  }
}

void LoopSampler::skip(uint64_t Count) {
  for (const Counter &C : Moves.Counters) {
    const Cell *Current = W.read(C.Id).find(C.Offset, C.Size);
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
    W.writeCell(addressOf(C.Id) + C.Offset, C.Size, std::move(Moved),
                W.Now.Active);
  }
  forgetIrregular();
  W.IsApproximate |= !IsSteady;
  Index += Count;
  if (W.Barriers != StartBarriers)
    W.possibleBarrier();
}

void LoopSampler::run() {
  PathDoubt AtEntry = W.Now.doubt();
  uint64_t SignalsBefore = W.Signals;
  if (isa<DoStmt>(L.Statement))
    W.runIteration(L, Exit);
  while (W.Now.Active) {
    Interpreter::Scope Declaration(W);
    if (!test())
      break;
    if (Runs && !WasSkipped)
      learn();
    uint64_t Left = tripsLeft();
    bool IsEndless =
        !Left && (Runs >= budget::MaxUnforeseenTrips ||
                  (Runs > budget::LoopSamples &&
                   W.Steps - StartSteps > budget::CostlyKernelLoopSteps));
    if (IsEndless ||
        (Runs && (Left ? W.Steps > budget::StepsBeforeSingleIterations
                       : Runs > 1 && W.Steps > W.HurriedSteps))) {
      W.IsApproximate = true;
      forgetIrregular();
      break;
    }
    uint64_t Times = stride(Left);
    Head = W.Now.Held;
    iterate(Times);
    WasSkipped = Times > 1 && W.Now.Active;
    if (WasSkipped)
      skip(Times - 1);
  }
  if (Runs > 1 || WasSkipped) {
    Warp::LoopHabit &Habit = W.Habits[L.Statement];
    Habit = {Habit.IsSteady && IsSteady, Moves.Counters.size()};
  }
  W.arriveAt(Exit);
  W.Iteration = Outer;
  // It may have waited for another warp's flag.
  if (!IsCounted && W.Signals != SignalsBefore)
    W.possibleBarrier();
  W.Now.doubt() = AtEntry;
}

void Warp::runLoop(const Loop &L) { LoopSampler(*this, L).run(); }

} // namespace cudamem
