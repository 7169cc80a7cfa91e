// Built-in unary, binary and assignment operators.

#include "analysis/interpreter/Interpreter.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {
namespace {

std::optional<Operator> operatorOf(BinaryOperatorKind Opcode) {
  switch (Opcode) {
  case BO_Add:
    return Operator::Add;
  case BO_Sub:
    return Operator::Subtract;
  case BO_Mul:
    return Operator::Multiply;
  case BO_Div:
    return Operator::Divide;
  case BO_Rem:
    return Operator::Remainder;
  case BO_Shl:
    return Operator::ShiftLeft;
  case BO_Shr:
    return Operator::ShiftRight;
  case BO_And:
    return Operator::And;
  case BO_Or:
    return Operator::Or;
  case BO_Xor:
    return Operator::Xor;
  case BO_LT:
    return Operator::Less;
  case BO_LE:
    return Operator::LessEqual;
  case BO_GT:
    return Operator::Greater;
  case BO_GE:
    return Operator::GreaterEqual;
  case BO_EQ:
    return Operator::Equal;
  case BO_NE:
    return Operator::NotEqual;
  default:
    return std::nullopt;
  }
}

void markAsCounter(Value &V) { V.IsIndex = V.HasUnitTerm = true; }

} // namespace

Value Interpreter::operate(BinaryOperatorKind Opcode, const Value &L,
                           QualType LType, const Value &R, QualType RType) {
  Operator Op = *operatorOf(Opcode);
  ScalarType Left = Types.scalar(LType);
  if (Op != Operator::Add && Op != Operator::Subtract)
    return Values.apply(Op, L, R, Left);
  bool LeftPoints = LType->isPointerType(),
       RightPoints = RType->isPointerType();
  if (!LeftPoints && !RightPoints)
    return Values.apply(Op, L, R, Left);
  QualType Element = (LeftPoints ? LType : RType)->getPointeeType();
  int64_t Bytes = std::max<int64_t>(Types.size(Element), 1);
  if (LeftPoints && RightPoints)
    return Values.apply(Operator::Divide, Values.apply(Op, L, R, LongType),
                        Value::integer(Bytes), LongType);
  return LeftPoints ? Values.advance(L, R, Op == Operator::Add ? Bytes : -Bytes)
                    : Values.advance(R, L, Bytes);
}

Value Interpreter::evaluateBinary(const BinaryOperator *E) {
  const Expr *Left = E->getLHS(), *Right = E->getRHS();
  switch (E->getOpcode()) {
  case BO_Assign: {
    Value New = evaluate(Right);
    noteWidening(Right, New);
    Value Address = evaluate(Left);
    storeTo(Left, Address, std::move(New));
    return Address;
  }
  case BO_Comma:
    evaluate(Left);
    return evaluate(Right);
  case BO_LAnd:
  case BO_LOr:
    return evaluateLogical(E);
  case BO_PtrMemD:
  case BO_PtrMemI: {
    if (!Right->getType()->isMemberDataPointerType())
      break;
    Value Holder = evaluate(Left);
    return Values.advance(Holder, evaluate(Right), 1);
  }
  default:
    break;
  }
  if (!operatorOf(E->getOpcode()) || E->isTypeDependent())
    return evaluateOpaquely(E);
  Value L = evaluate(Left), R = evaluate(Right);
  Value Result =
      operate(E->getOpcode(), L, Left->getType(), R, Right->getType());
  if (E->getOpcode() == BO_Mul || E->getOpcode() == BO_Add)
    Values.Wrapped.checkOperation({E, Top->Function, Now.active()},
                                  *operatorOf(E->getOpcode()), L, R,
                                  Types.scalar(E->getType()), Result);
  return Result;
}

Value Interpreter::evaluateLogical(const BinaryOperator *E) {
  bool IsAnd = E->getOpcode() == BO_LAnd;
  Value L = evaluate(E->getLHS());
  LaneMask Open = L.Symbol ? AllLanes : L.Unknown;
  LaneMask Needed =
      Now.active() & (Open | (IsAnd ? L.nonZero() : ~L.nonZero()));
  if (!Needed)
    return L;
  Value R;
  auto RunRight = [&] { return R = evaluate(E->getRHS()); };
  if ((Open & Now.active()) && E->getRHS()->HasSideEffects(runningAST())) {
    auto Skip = [] { return Value(); };
    if (IsAnd)
      choose(L, nullptr, nullptr, RunRight, Skip);
    else
      choose(L, nullptr, nullptr, Skip, RunRight);
  } else {
    WithDoubt Unsure(Now, Doubt::Data, L.Unknown & Now.active());
    LaneMask Settled = Now.setActive(Needed) & ~Needed;
    RunRight();
    Now.setActive(Now.active() | Settled);
  }
  return Values.apply(IsAnd ? Operator::Both : Operator::Either, L, R,
                      BoolType);
}

Value Interpreter::evaluateCompound(const CompoundAssignOperator *E) {
  if (E->isTypeDependent())
    return evaluateOpaquely(E);
  const Expr *Target = E->getLHS();
  Value R = evaluate(E->getRHS());
  Value Address = evaluate(Target);
  QualType Stored = Target->getType(), Wide = E->getComputationLHSType();
  BinaryOperatorKind Opcode =
      BinaryOperator::getOpForCompoundAssignment(E->getOpcode());
  Value L = Values.cast(loadFrom(Target, Address), Stored, Wide);
  Value Result = operate(Opcode, L, Wide, R, E->getRHS()->getType());
  Values.Wrapped.checkOperation({E, Top->Function, Now.active()},
                                *operatorOf(Opcode), L, R, Types.scalar(Wide),
                                Result);
  if (R.isConstant() && (Opcode == BO_Add || Opcode == BO_Sub))
    markAsCounter(Result);
  storeTo(Target, Address,
          Values.cast(Result, E->getComputationResultType(), Stored));
  return Address;
}

Value Interpreter::evaluateIncrement(const UnaryOperator *E) {
  const Expr *Target = E->getSubExpr();
  QualType Type = Target->getType();
  Value Address = evaluate(Target);
  Value Old = loadFrom(Target, Address);
  Value One = Type->isRealFloatingType() ? Value::real(1) : Value::integer(1);
  Value New =
      operate(E->isIncrementOp() ? BO_Add : BO_Sub, Old, Type, One, AST.IntTy);
  markAsCounter(New);
  storeTo(Target, Address, std::move(New));
  return E->isPrefix() ? Address : Old;
}

Value Interpreter::evaluateUnary(const UnaryOperator *E) {
  if (E->isTypeDependent())
    return evaluateOpaquely(E);
  if (E->isIncrementDecrementOp())
    return evaluateIncrement(E);
  ScalarType Type = Types.scalar(E->getSubExpr()->getType());
  switch (E->getOpcode()) {
  case UO_Deref:
  case UO_AddrOf:
  case UO_Plus:
  case UO_Extension:
    return evaluate(E->getSubExpr());
  case UO_Minus:
    return Values.apply(Operator::Subtract, {.Kind = Type.Kind},
                        evaluate(E->getSubExpr()), Type);
  case UO_Not:
    return Values.apply(Operator::Xor, evaluate(E->getSubExpr()),
                        Value::integer(-1), Type);
  case UO_LNot:
    return Values.apply(Operator::Equal, evaluate(E->getSubExpr()), {}, Type);
  default:
    return evaluateOpaquely(E);
  }
}

} // namespace cudamem
