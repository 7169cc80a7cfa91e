// Which sides of a branch a warp runs, and what it may conclude there.

#include "analysis/device/Warp.h"

using namespace clang;

namespace cudamem {
namespace {

/// Whether a side of a branch is a mere jump or value, with nothing to look at.
bool isBare(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S);
      Block && Block->size() == 1)
    S = Block->body_front();
  return isa<BreakStmt, ContinueStmt, ReturnStmt, Expr>(S) &&
         (!isa<Expr>(S) || !cast<Expr>(S)->getType()->isVoidType()) &&
         !isa<BinaryOperator, CXXOperatorCallExpr>(S);
}

} // namespace

bool Warp::canBeLeft(const Stmt *S) {
  auto [Entry, IsNew] = HoldsJump.try_emplace(S);
  bool Found = Entry->second;
  if (IsNew)
    walk(S, [&](const Stmt *Inner, ArrayRef<const Stmt *>) {
      Found |=
          isa<ReturnStmt, BreakStmt, ContinueStmt, GotoStmt, GCCAsmStmt>(Inner);
      if (const auto *Called = dyn_cast<CallExpr>(Inner);
          Called && Called->getDirectCallee())
        Found |= Called->getDirectCallee()->isNoReturn() ||
                 identifierOf(Called->getDirectCallee()) == "__trap";
    });
  return Entry->second = Found;
}

Value Warp::choose(const Value &Condition, const Stmt *Then, const Stmt *Else,
                   llvm::function_ref<Value()> RunThen,
                   llvm::function_ref<Value()> RunElse) {
  bool WasGuessed = IsGuessedPath, WasOptional = IsOptionalPath;
  IsOptionalPath |=
      !Condition.IsIndex && Condition.isUniform(Now.Active) &&
      ((Condition.Unknown & Now.Active) || Guesses.loaded(Condition.StandIns));
  Value Result = Interpreter::choose(Condition, Then, Else, RunThen, RunElse);
  // All lanes get here whatever the guess, and what it set is marked as such.
  if ((IsGuessedPath != WasGuessed || IsOptionalPath != WasOptional) &&
      !canBeLeft(Then) && !canBeLeft(Else)) {
    IsGuessedPath = WasGuessed;
    IsOptionalPath = WasOptional;
  }
  return Result;
}

Split Warp::split(const Value &Condition, const Stmt *Then, const Stmt *Else) {
  LaneMask Active = Now.Active, Open = Condition.Unknown & Active;
  LaneMask True = Condition.nonZero() & Active;
  if (Open && !Condition.Alike)
    return {True | Open, Active & ~True};
  Split Sides = Open ? Split{Active, 0} : Split{True, Active & ~True};
  IsGuessedPath |= Open || Condition.StandIns || Condition.IsGuessed;
  if ((!Then && !Else) || (!Condition.IsRuntime && !Condition.IsIndex))
    return Sides;

  unsigned &Run = SidesRun[{Then, Else}];
  Run |= (Sides.True ? 1 : 0) | (Sides.False ? 2 : 0);
  if (Run == 3)
    return Sides;
  const Stmt *Unseen = Sides.True ? Else : Then;
  if (!Open && !Condition.StandIns) {
    OpenBranches += Unseen && Condition.IsIndex && !isBare(Unseen);
    return Sides;
  }
  // Other values would take the other side, so look at it once. What follows an
  // early exit is such a side too.
  const Stmt *Taken = Sides.True ? Then : Else;
  if (!Unseen && Taken && !isBare(Taken) && Condition.IsIndex)
    return Sides;
  Run = 3;
  return {Active, Active, Sides.True != 0};
}

void Warp::assume(const Value &Condition, bool, bool IsLikely) {
  if ((Condition.Unknown & Now.Active) && !Condition.Alike) {
    Now.Uncertain = true;
  } else if (!IsLikely) {
    ++Now.Detours;
    // We cannot say which lanes would come here, if the test is on an index.
    Now.Contradicted |= Condition.IsIndex ? ~StandInSet(0) : Condition.StandIns;
  }
}

Value Warp::either(const Value &Likely, const Value &Other,
                   bool EquallyLikely) {
  if (!EquallyLikely)
    return Likely;
  Value Result = Likely.Kind == ValueKind::Pointer && !objectOf(Likely.at(0))
                     ? Other
                     : Likely;
  Result.dependOn(Other);
  Result.Unknown = ~equalLanes(Likely, Other);
  Result.Alike = false;
  Result.IsRuntime |= Result.Unknown != 0;
  return Result;
}

} // namespace cudamem
