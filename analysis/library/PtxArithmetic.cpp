#include "analysis/library/PtxArithmetic.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudamem {

namespace {

std::optional<ScalarType> integerType(StringRef Part) {
  if (Part == "pred")
    return BoolType;
  bool Signed = Part.consume_front("s");
  uint8_t Bits = 0;
  if ((!Signed && !Part.consume_front("u") && !Part.consume_front("b")) ||
      Part.getAsInteger(10, Bits) || !llvm::is_contained({8, 16, 32, 64}, Bits))
    return std::nullopt;
  return ScalarType{ValueKind::Integer, Bits, Signed, uint8_t(Bits / 8)};
}

std::optional<Operator> operatorOf(StringRef Name) {
  return llvm::StringSwitch<std::optional<Operator>>(Name)
      .Case("add", Operator::Add)
      .Case("sub", Operator::Subtract)
      .Case("div", Operator::Divide)
      .Case("rem", Operator::Remainder)
      .Case("and", Operator::And)
      .Case("or", Operator::Or)
      .Case("xor", Operator::Xor)
      .Case("min", Operator::Minimum)
      .Case("max", Operator::Maximum)
      .Case("shl", Operator::ShiftLeft)
      .Case("shr", Operator::ShiftRight)
      .Default(std::nullopt);
}

std::optional<Operator> comparisonOf(StringRef Name) {
  return llvm::StringSwitch<std::optional<Operator>>(Name)
      .Case("eq", Operator::Equal)
      .Case("ne", Operator::NotEqual)
      .Cases({"lt", "lo"}, Operator::Less)
      .Cases({"le", "ls"}, Operator::LessEqual)
      .Cases({"gt", "hi"}, Operator::Greater)
      .Cases({"ge", "hs"}, Operator::GreaterEqual)
      .Default(std::nullopt);
}

/// A register has bits, and each instruction says how to read them.
Value as(const Value &V, ScalarType Type) {
  return V.Kind == ValueKind::Pointer && Type.Bits == 64
             ? V
             : convert(V, LongType, Type);
}

std::optional<Value> multiply(Machine &On, const PtxInstruction &I,
                              ArrayRef<Value> Operands, ScalarType Type) {
  if (I.Parts.size() != 3 || Operands.size() != (I.Parts[0] == "mad" ? 3 : 2))
    return std::nullopt;
  ScalarType Result = Type;
  if (I.has("wide")) {
    Result.Bits = std::min(Type.Bits * 2, 64);
    Result.Bytes = Result.Bits / 8;
  }
  Value Product =
      On.apply(I.has("hi") ? Operator::MultiplyHigh : Operator::Multiply,
               as(Operands[0], Type), as(Operands[1], Type), Result);
  if (Operands.size() == 2)
    return Product;
  Value Base = as(Operands[2], Result);
  return Base.Kind == ValueKind::Pointer
             ? On.advance(Base, Product, 1)
             : On.apply(Operator::Add, Base, Product, Result);
}

std::optional<Value> combine(Machine &On, Operator Op, Value L, Value R,
                             ScalarType Type) {
  if (Op == Operator::Add && R.Kind == ValueKind::Pointer)
    std::swap(L, R);
  if (R.Kind == ValueKind::Pointer)
    return std::nullopt;
  if (L.Kind == ValueKind::Pointer &&
      (Op == Operator::Add || Op == Operator::Subtract))
    return On.advance(L, R, Op == Operator::Add ? 1 : -1);
  // Unlike C++, PTX defines a shift by the whole width or more.
  bool IsShift = Op == Operator::ShiftLeft || Op == Operator::ShiftRight;
  if (L.Kind == ValueKind::Pointer ||
      (IsShift && llvm::any_of(llvm::seq(WarpSize), [&](unsigned Lane) {
         return uint64_t(R.at(Lane)) >= Type.Bits;
       })))
    return std::nullopt;
  return On.apply(Op, L, R, Type);
}

} // namespace

std::optional<Value> computePtx(Machine &On, const PtxInstruction &I,
                                ArrayRef<Value> Operands) {
  StringRef Name = I.Parts[0];
  std::optional<ScalarType> Type = integerType(I.Parts.back());
  if (!Type || Operands.empty() || llvm::any_of(Operands, [](const Value &V) {
        return V.Kind == ValueKind::Real;
      }))
    return std::nullopt;
  if (Name == "mul" || Name == "mad")
    return multiply(On, I, Operands, *Type);
  Value First = as(Operands[0], *Type);
  if (I.Parts.size() == 3) {
    if (auto To = integerType(I.Parts[1]); To && Name == "cvt")
      return as(First, *To);
    if (auto Op = comparisonOf(I.Parts[1]);
        Op && Name == "setp" && Operands.size() == 2)
      return On.apply(*Op, First, as(Operands[1], *Type), *Type);
  }
  // Any other modifier, such as `sat` or `cc`, changes the result.
  if (I.Parts.size() != 2)
    return std::nullopt;
  if (Name == "not")
    return combine(On, Operator::Xor, First, Value::integer(wrap(-1, *Type)),
                   *Type);
  if (Name == "neg")
    return combine(On, Operator::Subtract, {}, First, *Type);
  if (Name == "selp" && Operands.size() == 3 && !Operands[2].Unknown &&
      First.Kind == Operands[1].Kind) {
    Value Chosen = blend(Operands[2].nonZero(), First, as(Operands[1], *Type));
    Chosen.dependOn(Operands[2]);
    return Chosen;
  }
  if (auto Op = operatorOf(Name); Op && Operands.size() == 2)
    return combine(On, *Op, First, as(Operands[1], *Type), *Type);
  return std::nullopt;
}

} // namespace cudamem
