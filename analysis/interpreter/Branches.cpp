// Splitting, forking and joining paths.

#include "analysis/interpreter/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cudamem {
namespace {

using FactsPtr = llvm::IntrusiveRefCntPtr<const PathFact>;

FactsPtr commonFacts(const FactsPtr &OfOne, const FactsPtr &OfOther) {
  const PathFact *A = OfOne.get(), *B = OfOther.get();
  while (A && B && A != B) {
    const PathFact *&Deeper = A->Depth > B->Depth ? A : B;
    Deeper = Deeper->Older.get();
  }
  return A == B ? A : nullptr;
}

} // namespace

Join Interpreter::newJoin() {
  return {Objects.stackSize(), Cleanups.size(), Forks, ++Joins};
}

void Interpreter::mergeInto(Path &Into, Path From) {
  if (!From.Active || Spent)
    return;
  if (!Into.Active && From.Active == Present) {
    Into = std::move(From);
    return;
  }
  if (Into.Failed && !From.Failed)
    std::swap(Into, From);
  if (From.GivesUp && !Into.Failed) {
    for (ObjectId Id : Into.Held.differences(From.Held))
      mergeFailure(Into, From, Id);
    return;
  }
  for (ObjectId Id : Into.Held.differences(From.Held)) {
    mergeContents(Into, From, Id);
    ++Steps;
  }
  if (Into.Active) {
    Into.Detours = std::min(Into.Detours, From.Detours);
    Into.Contradicted &= From.Contradicted;
    Into.Uncertain |= From.Uncertain;
    Into.GivesUp &= From.GivesUp;
    Into.Facts = commonFacts(Into.Facts, From.Facts);
  } else {
    Into.doubt() = From.doubt();
  }
  Into.Active |= From.Active;
}

void Interpreter::leaveTo(Join &J) {
  runCleanups(J.Cleanups);
  if (!Now.Active)
    return;
  ++Jumps;
  if (!Now.Failed)
    FurthestJump = std::min(FurthestJump, J.Serial);
  if (Forks == J.ForksBefore) {
    J.Parked |= Now.Active;
  } else {
    Path Leaving = Now;
    Leaving.Held.popTo(J.StackSize);
    Leaving.GivesUp = Now.Failed && &J == &Top->Return;
    if (J.Saved)
      mergeInto(*J.Saved, std::move(Leaving));
    else
      J.Saved = std::move(Leaving);
  }
  Now.Active = 0;
}

void Interpreter::endPath() {
  if (!Now.Failed)
    FurthestJump = 0;
  Now.Active = 0;
}

void Interpreter::arriveAt(Join &J) {
  if (Spent)
    return;
  Now.Active |= std::exchange(J.Parked, 0);
  if (J.Saved)
    mergeInto(Now, *std::exchange(J.Saved, std::nullopt));
  Now.Held.popTo(Objects.stackSize());
}

void Interpreter::leaveIf(const Value &Condition, bool Truth, Split Sides,
                          Join &J) {
  LaneMask Leaving = Truth ? Sides.True : Sides.False;
  LaneMask Staying = Truth ? Sides.False : Sides.True;
  if (!(Leaving & Staying)) {
    Now.Active = Leaving;
    if (Leaving)
      leaveTo(J);
    Now.Active = Staying;
    return;
  }
  ++Forks;
  Path Before = Now;
  Now.Active = Leaving;
  assume(Condition, Truth, Sides.Likely == Truth);
  leaveTo(J);
  Now = std::move(Before);
  Now.Active = Staying;
  assume(Condition, !Truth, Sides.Likely != Truth);
}

Value Interpreter::choose(const Value &Condition, const clang::Stmt *Then,
                          const clang::Stmt *Else,
                          llvm::function_ref<Value()> RunThen,
                          llvm::function_ref<Value()> RunElse) {
  if (!Now.Active)
    return {};
  Split Sides = split(Condition, Then, Else);
  if (!Sides.False)
    return RunThen();
  if (!Sides.True)
    return RunElse();

  if (!(Sides.True & Sides.False)) {
    Now.Active = Sides.True;
    Value OfThen = RunThen();
    LaneMask AfterThen = std::exchange(Now.Active, Spent ? 0 : Sides.False);
    Value OfElse = RunElse();
    Now.Active = Spent ? 0 : Now.Active | AfterThen;
    return blend(Sides.True, OfThen, OfElse);
  }

  ++Forks;
  llvm::SaveAndRestore Open(OpenForks, OpenForks + 1);
  Path Before = Now;
  unsigned Detours = Now.Detours;
  bool WasUncertain = Now.Uncertain;
  uint64_t JumpsBefore = Jumps;
  auto RunSide = [&](bool Truth, LaneMask Lanes) {
    Now.Active = Spent ? 0 : Lanes;
    assume(Condition, Truth, Truth == Sides.Likely);
    return Truth ? RunThen() : RunElse();
  };
  LaneMask LikelyLanes = Sides.Likely ? Sides.True : Sides.False;
  LaneMask OtherLanes = Sides.Likely ? Sides.False : Sides.True;
  Value Likely = RunSide(Sides.Likely, LikelyLanes);
  Path AfterLikely = std::exchange(Now, std::move(Before));
  Value Other = RunSide(!Sides.Likely, OtherLanes);

  bool NoLaneLeft =
      AfterLikely.Active == LikelyLanes && Now.Active == OtherLanes;
  bool EquallyLikely = AfterLikely.Detours == Now.Detours;
  LaneMask Shared = AfterLikely.Active & Now.Active;
  Value Result = Now.Active ? Other : Likely;
  if (Shared && Now.Failed && !AfterLikely.Failed)
    Result = unlessFailed(Likely, Other);
  else if (Shared == Present)
    Result = either(Likely, Other, EquallyLikely);
  else if (AfterLikely.Active && Now.Active)
    Result = blend(Shared, either(Likely, Other, EquallyLikely),
                   blend(AfterLikely.Active, Likely, Other));
  std::swap(Now, AfterLikely);
  mergeInto(Now, std::move(AfterLikely));
  if (Spent)
    Now.Active = 0;
  if (NoLaneLeft)
    Now.Detours = Detours;
  // A failed assertion is no reason to doubt that the lanes go on.
  if (NoLaneLeft || Jumps == JumpsBefore)
    Now.Uncertain = WasUncertain;
  return Result;
}

} // namespace cudamem
