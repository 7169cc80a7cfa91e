// C++'s operators and conversions, lane by lane. What C++ leaves undefined,
// such as division by zero, is unknown.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_ARITHMETIC_H
#define CUDAMEM_ANALYSIS_INTERPRETER_ARITHMETIC_H

#include "analysis/interpreter/Value.h"

namespace cudamem {

enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Minimum,
  Maximum,
  MultiplyHigh,
  /// Moves a pointer by bytes.
  Advance,
  // These give a bool.
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  Both,
  Either,
};

inline bool isOrdering(Operator Op) {
  return Op >= Operator::Less && Op <= Operator::GreaterEqual;
}
inline bool isComparison(Operator Op) {
  return Op >= Operator::Less && Op <= Operator::NotEqual;
}

/// Cuts \p Bits to the width of \p Type.
inline int64_t wrap(int64_t Bits, ScalarType Type) {
  unsigned Spare = 64 - Type.Bits;
  uint64_t Shifted = uint64_t(Bits) << Spare;
  return Type.Signed ? int64_t(Shifted) >> Spare : int64_t(Shifted >> Spare);
}

/// \p Type is that of the operands. The result carries no symbol.
Value compute(Operator Op, const Value &L, const Value &R, ScalarType Type);

/// Stand-ins are all alike, so their quotient would be 1 and their difference
/// 0, which says nothing of real values. This gives \p Result a size of its
/// own.
/// So does a large constant divisor, which shows that \p L is far larger.
/// Returns whether it did.
bool avoidDegenerate(Operator Op, const Value &L, const Value &R,
                     Value &Result);

/// Any conversion but that to `bool`, which is a comparison.
Value convert(Value From, ScalarType Source, ScalarType Target);

} // namespace cudamem

#endif
