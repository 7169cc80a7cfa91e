#include "analysis/interpreter/Arithmetic.h"

#include "analysis/interpreter/Memory.h"

#include <cmath>
#include <numeric>

namespace cudamem {
namespace {

template <class Function>
void combine(Value &Result, const Value &L, const Value &R, Function Apply) {
  if (!L.PerLane && !R.PerLane) {
    Result.Bits = Apply(L.Bits, R.Bits);
    return;
  }
  auto Spread = [](const Value &V, std::array<int64_t, WarpSize> &Spare) {
    if (V.PerLane)
      return V.PerLane->Of.data();
    Spare.fill(V.Bits);
    return Spare.data();
  };
  std::array<int64_t, WarpSize> Spare;
  const int64_t *A = Spread(L, Spare), *B = Spread(R, Spare);
  Result.fill([&](unsigned Lane) { return Apply(A[Lane], B[Lane]); });
}

template <class Predicate>
LaneMask lanesWhere(const Value &V, Predicate Holds) {
  if (!V.PerLane)
    return Holds(V.Bits) ? AllLanes : 0;
  LaneMask Found = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Found |= LaneMask(Holds(V.PerLane->Of[Lane])) << Lane;
  return Found;
}

LaneMask undefinedLanes(Operator Op, const Value &R, ScalarType Type) {
  if (Op == Operator::Divide || Op == Operator::Remainder)
    return lanesWhere(R, [](int64_t Divisor) { return Divisor == 0; });
  if (Op == Operator::ShiftLeft || Op == Operator::ShiftRight)
    return lanesWhere(R, [&](uint64_t Count) { return Count >= Type.Bits; });
  return 0;
}

int64_t quotient(int64_t A, int64_t B, bool Signed) {
  if (!B)
    return 0;
  if (!Signed)
    return uint64_t(A) / uint64_t(B);
  return B == -1 ? -uint64_t(A) : A / B;
}

void computeIntegers(Value &Result, Operator Op, const Value &L, const Value &R,
                     ScalarType Type) {
  auto Wrapped = [&](auto Apply) {
    combine(Result, L, R,
            [&](uint64_t A, uint64_t B) { return wrap(Apply(A, B), Type); });
  };
  // Flipping the top bit turns the unsigned order into the signed one.
  int64_t Bias = Type.Signed ? 0 : INT64_MIN;
  auto Below = [Bias](int64_t A, int64_t B) { return (A ^ Bias) < (B ^ Bias); };
  switch (Op) {
  case Operator::Add:
    return Wrapped(std::plus());
  case Operator::Subtract:
    return Wrapped(std::minus());
  case Operator::Multiply:
    return Wrapped(std::multiplies());
  case Operator::Divide:
    return Wrapped([&](auto A, auto B) { return quotient(A, B, Type.Signed); });
  case Operator::Remainder:
    return Wrapped(
        [&](auto A, auto B) { return A - B * quotient(A, B, Type.Signed); });
  case Operator::ShiftLeft:
    return Wrapped([](auto A, auto B) { return A << (B & 63); });
  case Operator::ShiftRight:
    return Wrapped([&](auto A, auto B) {
      return Type.Signed ? uint64_t(int64_t(A) >> (B & 63)) : A >> (B & 63);
    });
  case Operator::And:
    return Wrapped(std::bit_and());
  case Operator::Or:
    return Wrapped(std::bit_or());
  case Operator::Xor:
    return Wrapped(std::bit_xor());
  case Operator::Minimum:
    return Wrapped([&](auto A, auto B) { return Below(B, A) ? B : A; });
  case Operator::Maximum:
    return Wrapped([&](auto A, auto B) { return Below(A, B) ? B : A; });
  case Operator::MultiplyHigh:
    return Wrapped([&](auto A, auto B) {
      __uint128_t Product = Type.Signed ? __int128_t(int64_t(A)) * int64_t(B)
                                        : __uint128_t(A) * B;
      return uint64_t(Product >> Type.Bits);
    });
  case Operator::Advance:
    return combine(Result, L, R, advanceWithinObject);
  case Operator::Less:
    return combine(Result, L, R, Below);
  case Operator::Greater:
    return combine(Result, R, L, Below);
  case Operator::LessEqual:
    return combine(Result, R, L, std::not_fn(Below));
  case Operator::GreaterEqual:
    return combine(Result, L, R, std::not_fn(Below));
  case Operator::Equal:
    return combine(Result, L, R, std::equal_to());
  case Operator::NotEqual:
    return combine(Result, L, R, std::not_equal_to());
  case Operator::Both:
    return combine(Result, L, R, std::logical_and());
  case Operator::Either:
    return combine(Result, L, R, std::logical_or());
  }
}

int64_t realBits(double Number, ScalarType Type) {
  return std::bit_cast<int64_t>(Type.Bytes == 4 ? double(float(Number))
                                                : Number);
}

int64_t computeReal(Operator Op, double A, double B, ScalarType Type) {
  switch (Op) {
  case Operator::Add:
    return realBits(A + B, Type);
  case Operator::Subtract:
    return realBits(A - B, Type);
  case Operator::Multiply:
    return realBits(A * B, Type);
  case Operator::Divide:
    return realBits(A / B, Type);
  case Operator::Minimum:
    return realBits(std::fmin(A, B), Type);
  case Operator::Maximum:
    return realBits(std::fmax(A, B), Type);
  case Operator::Less:
    return A < B;
  case Operator::LessEqual:
    return A <= B;
  case Operator::Greater:
    return A > B;
  case Operator::GreaterEqual:
    return A >= B;
  case Operator::Equal:
    return A == B;
  default:
    return A != B;
  }
}

/// The lanes where one known operand settles `&&` or `||`.
LaneMask settledLanes(Operator Op, const Value &V) {
  return Op == Operator::Either ? V.nonZero() : ~V.nonZero() & ~V.Unknown;
}

/// Whether the result is wrong if an operand is. Remainders and masks are there
/// to make hashes right, and a difference may undo a wrap.
bool keepsWrap(Operator Op, ScalarType Type) {
  return Op == Operator::Add || Op == Operator::Multiply ||
         Op == Operator::Divide || Op == Operator::ShiftLeft ||
         Op == Operator::Advance ||
         (Op == Operator::Subtract && Type.Bits > IntType.Bits);
}

uint16_t dataStepOf(Operator Op, const Value &L, const Value &R) {
  auto IsSettled = [](const Value &V) { return !V.Unknown || V.DataStep; };
  if (!IsSettled(L) || !IsSettled(R))
    return 0;
  if (Op == Operator::Add || Op == Operator::Advance)
    return std::gcd(L.DataStep, R.DataStep);
  const Value &Factor = L.DataStep ? R : L;
  if (Op != Operator::Multiply || !Factor.isConstant() || Factor.Bits <= 0)
    return 0;
  // Of a step that is too large to keep, a divisor will do.
  uint64_t Step = uint64_t(L.DataStep | R.DataStep) * Factor.Bits;
  return Step <= UINT16_MAX ? Step : std::gcd(Step, 1U << 15);
}

/// Whether the result still has many values if an operand has.
bool keepsSpread(Operator Op, const Value &L, const Value &R) {
  if (Op == Operator::And || Op == Operator::Remainder)
    return llvm::none_of(std::array{&L, &R}, [](const Value *V) {
      return V->isConstant() && uint64_t(V->Bits) < WarpSize - 1;
    });
  return Op < Operator::Less;
}

} // namespace

Value compute(Operator Op, const Value &L, const Value &R, ScalarType Type) {
  Value Result;
  Result.Kind = Op >= Operator::Less ? ValueKind::Integer : Type.Kind;
  Result.dependOn(L);
  Result.dependOn(R);
  Result.Unknown = L.Unknown | R.Unknown;
  if (Op == Operator::Both || Op == Operator::Either)
    Result.Unknown &= ~(settledLanes(Op, L) | settledLanes(Op, R));
  if (Result.Unknown) {
    Result.LanesAgree = L.isUniform(AllLanes) && R.isUniform(AllLanes);
    Result.DataStep = L.DataStep || R.DataStep ? dataStepOf(Op, L, R) : 0;
    Result.FollowsData =
        (L.FollowsData || R.FollowsData) && keepsSpread(Op, L, R);
    Result.IsTicket = Result.DataStep && (L.IsTicket || R.IsTicket);
  }
  if ((L.WrapNumber || R.WrapNumber) && keepsWrap(Op, Type))
    Result.WrapNumber = L.WrapNumber ? L.WrapNumber : R.WrapNumber;
  if (Op == Operator::Advance) {
    Result.Doubts.set(Doubt::Target, L.mayBeElsewhere());
  } else if (Result.Unknown == AllLanes && !Result.DataStep) {
    return Result;
  }
  if (Type.Kind == ValueKind::Real) {
    combine(Result, L, R, [&](int64_t A, int64_t B) {
      return computeReal(Op, std::bit_cast<double>(A), std::bit_cast<double>(B),
                         Type);
    });
    return Result;
  }
  computeIntegers(Result, Op, L, R, Type);
  Result.Unknown |= undefinedLanes(Op, R, Type);
  return Result;
}

bool avoidDegenerate(Operator Op, const Value &L, const Value &R,
                     Value &Result) {
  constexpr int64_t TypicalQuotient = 64;
  if (L.Kind != ValueKind::Integer || L.Bits < TypicalQuotient ||
      Result.PerLane)
    return false;
  int64_t Plain = Result.Bits;
  if (Op == Operator::Divide && Plain <= 1 + R.isConstant() &&
      (!R.isConstant() || R.Bits >= TypicalSize))
    Result.Bits = TypicalQuotient;
  if (Op == Operator::Subtract && !Plain && !R.isConstant())
    Result.Bits = L.Bits;
  return Result.Bits != Plain;
}

Value convert(Value From, ScalarType Source, ScalarType Target) {
  bool FromReal = Source.Kind == ValueKind::Real;
  bool ToReal = Target.Kind == ValueKind::Real;
  From.Kind = Target.Kind;
  if (Target.Bytes > sizeof(int64_t) && !ToReal)
    return Value::unknown(Target.Kind);
  bool KeepsEveryValue =
      !FromReal && !ToReal &&
      (Target.Bits == 64 ||
       (Target.Bits > Source.Bits && (Target.Signed || !Source.Signed)));
  if (FromReal || ToReal || Target.Bits < std::min(Source.Bits, IntType.Bits)) {
    From.DataStep = 0;
    From.WrapNumber = 0;
  }
  From.FollowsData &= Target.Bits > BoolType.Bits;
  // What comes of unknown reals keeps no thread to its own elements.
  if (FromReal && !ToReal && From.Unknown == AllLanes)
    From.IsIndex = false;
  if (KeepsEveryValue || From.Unknown == AllLanes)
    return From;
  if (FromReal && !ToReal)
    From.Unknown |= lanesWhere(From, [](int64_t Bits) {
      return !(std::fabs(std::bit_cast<double>(Bits)) < 0x1p63);
    });
  if (!FromReal && !ToReal) {
    if (lanesWhere(From, [&](int64_t B) { return wrap(B, Target) != B; }))
      From.transform([&](int64_t Bits) { return wrap(Bits, Target); });
    return From;
  }
  From.transform([&](int64_t Bits) {
    double Number = FromReal        ? std::bit_cast<double>(Bits)
                    : Source.Signed ? double(Bits)
                                    : double(uint64_t(Bits));
    if (ToReal)
      return realBits(Number, Target);
    return std::fabs(Number) < 0x1p63 ? wrap(int64_t(Number), Target) : 0;
  });
  return From;
}

} // namespace cudamem
