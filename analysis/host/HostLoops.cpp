// Host loops. Short ones are run as they are. For the rest, a few real
// iterations are followed by abstract ones, in which all that changes is
// unknown, until nothing new changes. The last of those stands for every later
// iteration.

#include "analysis/host/HostThread.h"

#include "analysis/host/Runtime.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace cudamem {
namespace {

/// Covers loops over devices, streams and kernel variants.
constexpr uint64_t MaxWholeTrips = 16;
/// Covers loops over the bits of a word, as in rounding up to a power of 2.
constexpr uint64_t MaxCheapTrips = 64;
constexpr uint64_t CheapSteps = 1200;
constexpr uint64_t TinyIterationSteps = 60;
/// A loop that drives the GPU is worth more.
constexpr uint64_t EventfulSteps = 40000;
/// Once a run has taken this many steps, no more loops are run whole.
constexpr uint64_t LeisurelySteps = 150000;
/// Chains of variables that feed each other are rarely longer.
constexpr unsigned MaxAbstractPasses = 8;

} // namespace

class LoopWidener {
public:
  LoopWidener(HostThread &H, const Loop &L)
      : H(H), L(L), Exit(H.newJoin()), StartSteps(H.Steps),
        StartEvents(H.Cuda.events()), StartSerial(H.Objects.created()) {}
  void run();

private:
  bool test();
  void iterate();
  bool staysConcrete();
  bool widen(const Memory &Before);
  bool widenMemory(const Memory &Before);
  bool widenObject(ObjectId Id, const Contents &Old);
  bool widenCell(ObjectId Id, Cell &C, const Value &Old);
  bool isMadeInLoop(ObjectId Id) const {
    return H.Objects.find(Id)->Serial > StartSerial;
  }
  /// Each pass may make more objects, so all of those count as one.
  bool isFirstChange(ObjectId Id, int64_t Offset) {
    return Widened.insert({isMadeInLoop(Id) ? 0 : Id, Offset}).second;
  }
  bool isEventful() const { return H.Cuda.events() != StartEvents; }

  HostThread &H;
  const Loop &L;
  Join Exit;
  uint64_t StartSteps, StartEvents;
  uint32_t StartSerial;
  uint64_t Trips = 0;
  Value Holds;
  std::optional<int64_t> Gap;
  /// The trips left, by the stand-ins.
  std::optional<uint64_t> Left;
  bool IsAbstract = false;
  llvm::DenseSet<std::pair<ObjectId, int64_t>> Widened;
  /// The copies whose two ends are taken to be equal at the head of the loop,
  /// until an abstract iteration leaves them otherwise.
  std::vector<unsigned> Mirrors;
  /// The versions that were made to say so.
  llvm::DenseSet<uint32_t> Assumed;
};

bool LoopWidener::test() {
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

  Split Sides = H.split(Holds, nullptr, nullptr);
  // A loop over the GPUs is followed as on a machine with two, for otherwise
  // every device number would be unknown.
  bool IsOverDevices = H.Names[Holds.Symbol].Origins == FromDeviceCount &&
                       Trips <= MaxWholeTrips && !IsAbstract;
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

void LoopWidener::iterate() {
  H.Cuda.nextIteration();
  uint64_t Outside = std::exchange(H.FurthestJump, UINT64_MAX);
  H.runIteration(L, Exit);
  H.Cuda.endIteration(/*WasLeftEarly=*/H.FurthestJump <= Exit.Serial);
  H.FurthestJump = std::min(H.FurthestJump, Outside);
  ++Trips;
}

bool LoopWidener::staysConcrete() {
  uint64_t Spent = H.Steps - StartSteps;
  // The second iteration shows what is repeated for nothing.
  if (Trips < (isEventful() ? 2U : 1U))
    return true;
  // Rounding up to a power of 2 and the like, whose result shapes a launch.
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(L.Increment);
  bool Doubles = Step && Step->getOpcode() != BO_AddAssign &&
                 Step->getOpcode() != BO_SubAssign;
  if (!isEventful() && Holds.Bits && (Doubles || !L.Increment) &&
      Trips < MaxCheapTrips && Spent / Trips < TinyIterationSteps)
    return true;
  if (H.Steps > LeisurelySteps)
    return false;
  bool IsShort = Left && Trips + *Left <= MaxWholeTrips;
  if (Holds.isConstant() && IsShort)
    return Spent + Spent / Trips * *Left <
           (isEventful() ? EventfulSteps : CheapSteps);
  if (isEventful())
    return (Doubles || isa<CXXForRangeStmt>(L.Statement)) &&
           Holds.isConstant() && Spent < EventfulSteps / 4 &&
           Trips < MaxWholeTrips;
  return Holds.Bits && (!Left || IsShort) && Trips < MaxCheapTrips &&
         Spent < CheapSteps / 2;
}

bool LoopWidener::widenCell(ObjectId Id, Cell &C, const Value &Old) {
  if (isSame(C.Held, Old) && C.Held.Kind == Old.Kind &&
      C.Held.Loose == Old.Loose)
    return false;
  bool IsNew = isFirstChange(Id, C.Offset);
  if (C.Held.Kind != ValueKind::Pointer) {
    H.dropped(Old);
    C.Held.Symbol =
        H.Names.fresh(H.Names[C.Held.Symbol].Origins | FromImprecision |
                      (isEventful() || !Holds.Bits ? 0 : FromUnfinishedLoop));
    return IsNew;
  }
  HostThread::ObjectSet Before, After;
  H.addTargets(Old, Before);
  H.addTargets(C.Held, After);
  // What an iteration allocates, no other pointer of ours can name in the next.
  bool Grows =
      !Before.contains(H.External) && llvm::any_of(After, [&](ObjectId Target) {
        const Object *O = H.Objects.find(Target);
        return !Before.contains(Target) && O &&
               (O->Serial <= StartSerial || O->Kind == Storage::Foreign);
      });
  bool WasPlaced = !Old.Symbol, WasFirm = !Old.Loose;
  C.Held = H.either(C.Held, Old, true);
  const Object *Target = H.objectAt(C.Held);
  if (!IsNew && Grows && Target && Target->Kind == Storage::Alias &&
      !isFirstChange(Id, ~C.Offset - 2)) {
    // A walk along a list would grow for ever.
    H.dropped(C.Held);
    C.Held = H.externalPointer();
  }
  return IsNew || Grows || (WasPlaced && C.Held.Symbol) ||
         (WasFirm && C.Held.Loose);
}

bool LoopWidener::widenObject(ObjectId Id, const Contents &Old) {
  Contents &New = H.write(Id);
  bool Changed = false;
  for (size_t Index = 0; Index < New.Cells.size(); ++Index) {
    Cell &C = New.Cells[Index];
    const Cell *Was = Old.find(C.Offset, C.Size);
    Value Before = Was ? Was->Held
                   : Old.Generation && !Old.RestIsZero
                       ? Value::unknown(C.Held.Kind)
                       : Value{.Kind = C.Held.Kind};
    Changed |= widenCell(Id, C, Before);
  }
  for (const Cell &C : Old.Cells)
    if (!New.find(C.Offset, C.Size))
      Changed |= isFirstChange(Id, C.Offset);
  if (New.Generation != Old.Generation || New.RestIsZero != Old.RestIsZero) {
    New.RestIsZero = false;
    New.Generation = H.newGeneration();
    Changed |= isFirstChange(Id, -1);
  }
  if (New.Version != Old.Version) {
    New.Version = 0;
    Changed |= Old.Version && !Assumed.contains(Old.Version) &&
               (!isMadeInLoop(Id) || isFirstChange(Id, ToTheEnd));
  }
  if (New.Life != Old.Life) {
    New.Life = Liveness::MaybeFreed;
    Changed |= Old.Life != Liveness::MaybeFreed &&
               (!isMadeInLoop(Id) || isFirstChange(Id, ToTheEnd + 1));
  }
  return Changed;
}

bool LoopWidener::widenMemory(const Memory &Before) {
  bool Changed = false;
  for (ObjectId Id : H.Now.Held.differences(Before)) {
    if (!H.Objects.find(Id))
      continue;
    const Contents &Old = H.readIn(Before, Id);
    bool IsNewAllocation =
        isMadeInLoop(Id) && !Before.peek(Id) && Old.Life == Liveness::Freed;
    if (!IsNewAllocation)
      Changed |= widenObject(Id, Old);
    ++H.Steps;
  }
  return Changed;
}

bool LoopWidener::widen(const Memory &Before) {
  std::vector<unsigned> Held;
  for (unsigned Index : IsAbstract ? Mirrors : H.Cuda.copiesOfIteration())
    if (std::optional<unsigned> Latest = H.Cuda.stillMirrors(Index))
      Held.push_back(*Latest);
  bool Changed = widenMemory(Before);
  size_t WereAssumed = std::exchange(Mirrors, {}).size();
  uint32_t Newest = H.Past.newest();
  for (unsigned Index : Held)
    if (H.Cuda.assumeMirror(Index))
      Mirrors.push_back(Index);
  Assumed.clear();
  Assumed.insert_range(llvm::seq(Newest + 1, H.Past.newest() + 1));
  return Changed || Mirrors.size() < WereAssumed;
}

void LoopWidener::run() {
  unsigned Detours = H.Now.Detours;
  H.Cuda.enterLoop(L.Statement);
  Memory Head = H.Now.Held;
  if (isa<DoStmt>(L.Statement))
    iterate();
  unsigned Passes = 0;
  bool IsLast = false, Widens = false;
  while (H.Now.Active) {
    if (Widens) {
      IsLast = !widen(Head) && Passes;
      IsAbstract = true;
      H.Cuda.beginAbstractPass();
      if (++Passes > (H.WasCutShort ? 1 : MaxAbstractPasses)) {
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
      continue;
    }
    Head = std::move(Start);
    iterate();
  }
  if (!Widens && Holds.isConstant() && !Exit.Saved)
    H.Cuda.countTrips(Trips);
  H.arriveAt(Exit);
  H.Now.Detours = Detours;
  H.Cuda.leaveLoop();
}

void HostThread::runLoop(const Loop &L) { LoopWidener(*this, L).run(); }

} // namespace cudamem
