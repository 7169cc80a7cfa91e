#include "analysis/interpreter/Wraps.h"

#include "analysis/syntax/Names.h"

namespace cudamem {

namespace {

/// Unsigned numbers from here on stand for small negative ones, on purpose.
constexpr int64_t FirstDisguisedNegative = int64_t(3) << 30;

bool isMagnitude(int64_t Bits) {
  return Bits >= 0 && Bits < FirstDisguisedNegative;
}

/// No lane's value is larger, unless it is negative.
uint64_t boundOf(const Value &V) {
  uint64_t Bits = V.PerLane ? 0 : V.Bits;
  if (V.PerLane)
    for (int64_t Each : V.PerLane->Of)
      Bits |= Each;
  return Bits;
}
} // namespace

Overflow describe(const Wrap &Cause, Places &Where) {
  return {Where.of(Cause.Site), plainName(Cause.Function), Cause.Exact,
          Cause.IsSigned,       Cause.IsNarrowed,          Cause.IsWidenedLate};
}

void Wraps::check(const Context &At, ScalarType Type, Value &Result,
                  bool IsNarrowed,
                  llvm::function_ref<int64_t(unsigned)> ExactOf) {
  LaneMask Lanes = 0;
  for (unsigned Lane : lanes(At.Active & ~Result.Unknown))
    if (int64_t Exact = ExactOf(Lane); Exact > 0 && wrap(Exact, Type) != Exact)
      Lanes |= laneBit(Lane);
  if (!Lanes || All.size() == UINT16_MAX)
    return;
  uint16_t &Number = Numbers[{At.Site, Lanes}];
  if (!Number) {
    All.push_back({At.Site, At.Function, Lanes, ExactOf(firstLane(Lanes)),
                   Type.Signed, IsNarrowed});
    Number = All.size();
  }
  Result.WrapNumber = Number;
}

void Wraps::checkOperation(const Context &At, Operator Op, const Value &L,
                           const Value &R, ScalarType Type, Value &Result) {
  if (Type.Bits != IntType.Bits || Type.Kind != ValueKind::Integer ||
      (Op != Operator::Add && Op != Operator::Multiply) ||
      Result.Unknown == AllLanes || Result.isDoubtful() || Result.WrapNumber)
    return;
  uint64_t Left = boundOf(L), Right = boundOf(R);
  if ((Op == Operator::Add
           ? llvm::SaturatingAdd(Left, Right)
           : llvm::SaturatingMultiply(Left, Right)) <= INT32_MAX)
    return;
  check(At, Type, Result, false, [&](unsigned Lane) -> int64_t {
    uint64_t A = L.at(Lane), B = R.at(Lane);
    if (!isMagnitude(A) || !isMagnitude(B))
      return 0;
    return Op == Operator::Add ? A + B : A * B;
  });
}

void Wraps::checkConversion(const Context &At, const Value &From,
                            ScalarType Target, bool IsProduct, Value &Result) {
  if ((!IsProduct && !CountsEveryConversion) || Target.Bits != IntType.Bits ||
      Result.Unknown == AllLanes || Result.isDoubtful() || Result.WrapNumber ||
      boundOf(From) <= INT32_MAX)
    return;
  bool IsNarrowed = At.Site->getType()->isIntegerType() &&
                    At.Function->getASTContext().getTypeSize(
                        At.Site->getType()) > IntType.Bits;
  check(At, Target, Result, IsNarrowed, [&](unsigned Lane) {
    return IsNarrowed || isMagnitude(From.at(Lane)) ? From.at(Lane) : 0;
  });
  if (Result.WrapNumber)
    All[Result.WrapNumber - 1].IsMereConversion = !IsProduct;
}

const Wrap *Wraps::of(const Value &V, LaneMask Active) const {
  const Wrap *Found = V.WrapNumber ? &All[V.WrapNumber - 1] : nullptr;
  return Found && (Found->Lanes & Active) && !Found->IsMereConversion ? Found
                                                                      : nullptr;
}

} // namespace cudamem
