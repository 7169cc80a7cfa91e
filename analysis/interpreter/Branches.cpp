// Splitting, forking and joining paths.

#include "analysis/interpreter/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cudamem {

Join Interpreter::newJoin() {
  return {Now.stackSize(), Cleanups.size(), Forks, ++Joins};
}

void Interpreter::leaveTo(Join &J) {
  runCleanups(J.Cleanups);
  if (!Now.active())
    return;
  ++Jumps;
  if (!Now.doubts(Doubt::FailedCall))
    FurthestJump = std::min(FurthestJump, J.Serial);
  if (Forks == J.ForksBefore)
    J.Parked |= Now.active();
  else
    Now.wait(J.Saved, J.StackSize, /*Returns=*/&J == &Top->Return);
  Now.setActive(0);
}

void Interpreter::endPath() {
  if (!Now.doubts(Doubt::FailedCall))
    FurthestJump = 0;
  Now.setActive(0);
}

void Interpreter::arriveAt(Join &J) {
  if (Now.isSpent())
    return;
  Now.setActive(Now.active() | std::exchange(J.Parked, 0));
  if (J.Saved)
    Now.join(std::move(std::exchange(J.Saved, std::nullopt)->Joined));
}

void Interpreter::leaveIf(const Value &Condition, bool Truth, Split Sides,
                          Join &J) {
  LaneMask Leaving = Truth ? Sides.True : Sides.False;
  LaneMask Staying = Truth ? Sides.False : Sides.True;
  if (!(Leaving & Staying)) {
    Now.setActive(Leaving);
    if (Leaving)
      leaveTo(J);
    Now.setActive(Staying);
    return;
  }
  ++Forks;
  Path Before = Now.fork();
  Now.setActive(Leaving);
  Values.assume(Condition, Truth, Sides.Likely == Truth);
  leaveTo(J);
  Now.resume(std::move(Before));
  Now.setActive(Staying);
  Values.assume(Condition, !Truth, Sides.Likely != Truth);
}

Value Interpreter::choose(const Value &Condition, const clang::Stmt *Then,
                          const clang::Stmt *Else,
                          llvm::function_ref<Value()> RunThen,
                          llvm::function_ref<Value()> RunElse) {
  if (!Now.active())
    return {};
  Split Sides = Values.split(Condition, Then, Else);
  assert((Sides.True | Sides.False) == Now.active() && "a lane has no side");
  if (!Sides.False)
    return RunThen();
  if (!Sides.True)
    return RunElse();

  if (!(Sides.True & Sides.False)) {
    Now.setActive(Sides.True);
    Value OfThen = RunThen();
    LaneMask AfterThen = Now.setActive(Now.isSpent() ? 0 : Sides.False);
    Value OfElse = RunElse();
    Now.setActive(Now.isSpent() ? 0 : Now.active() | AfterThen);
    return blend(Sides.True, OfThen, OfElse);
  }

  ++Forks;
  llvm::SaveAndRestore Open(OpenForks, OpenForks + 1);
  Path Before = Now.fork();
  unsigned UnlikelyBranches = Now.doubt().UnlikelyBranches;
  bool WasUncertain = Now.doubts(Doubt::Data);
  uint64_t JumpsBefore = Jumps;
  auto RunSide = [&](bool Truth, LaneMask Lanes) {
    Now.setActive(Now.isSpent() ? 0 : Lanes);
    Values.assume(Condition, Truth, Truth == Sides.Likely);
    return Truth ? RunThen() : RunElse();
  };
  LaneMask LikelyLanes = Sides.Likely ? Sides.True : Sides.False;
  LaneMask OtherLanes = Sides.Likely ? Sides.False : Sides.True;
  Value Likely = RunSide(Sides.Likely, LikelyLanes);
  Path AfterLikely = Now.resume(std::move(Before));
  Value Other = RunSide(!Sides.Likely, OtherLanes);

  bool NoLaneLeft =
      AfterLikely.active() == LikelyLanes && Now.active() == OtherLanes;
  bool EquallyLikely =
      AfterLikely.doubt().UnlikelyBranches == Now.doubt().UnlikelyBranches;
  LaneMask Shared = AfterLikely.active() & Now.active();
  Value Result = Now.active() ? Other : Likely;
  if (Shared && Now.doubts(Doubt::FailedCall) &&
      !AfterLikely.doubt().Reasons.has(Doubt::FailedCall))
    Result = Values.unlessFailed(Likely, Other);
  else if (Shared == Now.present())
    Result = Values.either(Likely, Other, EquallyLikely);
  else if (AfterLikely.active() && Now.active())
    Result = blend(Shared, Values.either(Likely, Other, EquallyLikely),
                   blend(AfterLikely.active(), Likely, Other));
  Now.join(Now.resume(std::move(AfterLikely)));
  if (Now.isSpent())
    Now.setActive(0);
  if (NoLaneLeft)
    Now.setUnlikelyBranches(UnlikelyBranches);
  // A failed assertion is no reason to doubt that the lanes go on.
  if (NoLaneLeft || Jumps == JumpsBefore)
    Now.setDoubt(Doubt::Data, WasUncertain);
  return Result;
}

} // namespace cudamem
