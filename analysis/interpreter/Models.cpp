#include "analysis/interpreter/Models.h"

using namespace clang;

namespace cudamem {

Value ValueModel::apply(Operator Op, const Value &L, const Value &R,
                        ScalarType Type) {
  Value Result = compute(Op, L, R, Type);
  Result.HasUnitTerm = L.HasUnitTerm || R.HasUnitTerm;
  if (Op == Operator::Multiply)
    // A small factor is the size of an element or a vector, not a pitch.
    Result.HasUnitTerm = (L.HasUnitTerm && R.isConstant() && R.Bits <= 16) ||
                         (R.HasUnitTerm && L.isConstant() && L.Bits <= 16);
  if (L.isDoubtful() || R.isDoubtful())
    track(Op, L, R, Type, Result);
  return Result;
}

Value ValueModel::advance(const Value &Pointer, int64_t Bytes) {
  if (!Bytes)
    return Pointer;
  return apply(Operator::Advance, Pointer, Value::integer(Bytes), PointerType);
}

Value ValueModel::advance(const Value &Pointer, const Value &Index,
                          int64_t ElementBytes) {
  Value Bytes =
      apply(Operator::Multiply, Index, Value::integer(ElementBytes), LongType);
  Bytes.HasUnitTerm = Index.HasUnitTerm;
  return apply(Operator::Advance, Pointer, Bytes, PointerType);
}

Value ValueModel::truthOf(const Value &V, ScalarType Type) {
  return apply(Operator::NotEqual, V, {.Kind = Type.Kind}, Type);
}

Value ValueModel::cast(const Value &V, QualType From, QualType To) {
  ScalarType Source = Types.scalar(From), Target = Types.scalar(To);
  if (Target.Bits == 1)
    return Source.Bits == 1 ? V : truthOf(V, Source);
  if (Source.Kind == ValueKind::Pointer && Target.Kind != ValueKind::Pointer)
    dropped(V);
  Value Result = convert(V, Source, Target);
  converted(Result, Source, Target);
  return Result;
}

} // namespace cudamem
