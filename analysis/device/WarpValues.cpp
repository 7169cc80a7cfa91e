#include "analysis/device/WarpValues.h"

using namespace clang;

namespace cudamem {

namespace {

/// A longer expression would swamp a message.
constexpr size_t LongestName = 40;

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

Value WarpValues::unknown(QualType Type, const Expr *) {
  Value V = Value::unknown(Types.scalar(Type).Kind);
  if (V.Kind == ValueKind::Pointer)
    V.Bits = addressOf(Objects.anywhere());
  return V;
}

Value WarpValues::uniformUnknown(QualType Type, const Expr *Site,
                                 int64_t Offset) {
  ScalarType Scalar = Types.scalar(Type);
  if (Scalar.Kind == ValueKind::Real || !Site)
    return Value::unknown(Scalar.Kind, /*LanesAgree=*/true);
  if (Scalar.Kind == ValueKind::Pointer)
    return Objects.loadedPointer(Site, Offset);
  bool IsSmall = Scalar.Bytes == 1 || Type->isEnumeralType();
  int64_t Typical = IsSmall ? 1 : wrap(Guesses.nextLoaded(), Scalar);
  return Guesses.makeLoaded({Site, Offset}, Typical, [&] {
    StringRef Text = Source.Where.textOf(Site);
    bool IsShort =
        !Text.empty() && Text.size() <= LongestName && !Text.contains('\n');
    return IsShort ? InputName{InputName::Spelled, Text.str()}
                   : InputName{InputName::Loaded};
  });
}

void WarpValues::track(Operator Op, const Value &L, const Value &R, ScalarType,
                       Value &Result) {
  if ((L.mayBeElsewhere() || R.mayBeElsewhere()) &&
      (Op == Operator::Equal || Op == Operator::NotEqual))
    Result.StandIns |=
        Guesses
            .make({this, 0}, 1, [] { return InputName{InputName::Presence}; })
            .StandIns;
  Guesses.observe(Op, L, R, Result);
}

Split WarpValues::split(const Value &Condition, const Stmt *Then,
                        const Stmt *Else) {
  LaneMask Active = Now.active(), Open = Condition.Unknown & Active;
  LaneMask True = Condition.nonZero() & Active;
  if (Open && !Condition.LanesAgree)
    return {True | Open, Active & ~True};
  Split Sides = Open ? Split{Active, 0} : Split{True, Active & ~True};
  if (Open || Condition.StandIns || Condition.Doubts.has(Doubt::Guess))
    Now.raise(Doubt::Guess);
  if ((!Then && !Else) || (!Condition.IsRuntime && !Condition.IsIndex))
    return Sides;

  uint8_t &Run = SidesRun[{Then, Else}];
  Run |= (Sides.True ? ThenSide : 0) | (Sides.False ? ElseSide : 0);
  if (Run == BothSides)
    return Sides;
  const Stmt *Unseen = Sides.True ? Else : Then;
  if (!Open && !Condition.StandIns) {
    Shown.Surprises += Unseen && Condition.IsIndex && !isBare(Unseen);
    return Sides;
  }
  // Other values would take the other side, so look at it once. What follows an
  // early exit is such a side too.
  const Stmt *Taken = Sides.True ? Then : Else;
  if (!Unseen && Taken && !isBare(Taken) && Condition.IsIndex)
    return Sides;
  Run = BothSides;
  return {Active, Active, Sides.True != 0};
}

void WarpValues::assume(const Value &Condition, bool, bool IsLikely) {
  if ((Condition.Unknown & Now.active()) && !Condition.LanesAgree)
    Now.raise(Doubt::Data);
  else if (!IsLikely)
    // We cannot say which lanes would come here, if the test is on an index.
    Now.takeUnlikelyBranch(Condition.IsIndex ? ~StandInSet(0)
                                             : Condition.StandIns);
}

Value WarpValues::either(const Value &Likely, const Value &Other,
                         bool EquallyLikely) {
  if (!EquallyLikely)
    return Likely;
  Value Result = Likely.Kind == ValueKind::Pointer && !objectOf(Likely.at(0))
                     ? Other
                     : Likely;
  Result.dependOn(Other);
  Result.Unknown = ~equalLanes(Likely, Other);
  Result.LanesAgree = false;
  Result.DataStep = 0;
  // Lanes that queue at different counters get numbers far apart.
  Result.FollowsData |=
      Other.FollowsData || (Likely.IsTicket && Other.IsTicket);
  Result.IsRuntime |= Result.Unknown != 0;
  return Result;
}

} // namespace cudamem
