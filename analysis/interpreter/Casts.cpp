#include "analysis/interpreter/Interpreter.h"

using namespace clang;

namespace cudamem {

namespace {

/// Whether \p E is a product, or a sum of terms of which one is.
bool isProduct(const Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  return Binary &&
         (Binary->getOpcode() == BO_Mul ||
          (Binary->getOpcode() == BO_Add &&
           (isProduct(Binary->getRHS()) || isProduct(Binary->getLHS()))));
}

} // namespace

Value Interpreter::evaluateLoad(const Expr *Source) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(Source)) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    if (Variable && Name->isNonOdrUse() == NOUR_Constant)
      if (std::optional<Value> Constant = constantOf(Variable))
        return *Constant;
  } else if (const auto *Choice =
                 dyn_cast<ConditionalOperator>(Source->IgnoreParens())) {
    // A choice between values is known more often than one between objects.
    return evaluateConditional(
        Choice, [&](const Expr *Side) { return evaluateLoad(Side); });
  }
  // In `a = b = c` the compiler does not read `b` back.
  const auto *Assignment = dyn_cast<BinaryOperator>(Source);
  if (Assignment && Assignment->isAssignmentOp() && !Source->refersToBitField())
    return Store.load(evaluate(Source), Source->getType(), nullptr);
  return loadFrom(Source, evaluate(Source));
}

void Interpreter::noteWidening(const Expr *E, const Value &V) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  if (!Cast || Cast->getCastKind() != CK_IntegralCast ||
      Types.size(Cast->getType()) <= IntType.Bytes ||
      Types.size(Cast->getSubExpr()->getType()) != IntType.Bytes)
    return;
  bool IsProduct = isProduct(Cast->getSubExpr());
  if (IsProduct)
    Values.Wrapped.markAsWidened(V);
  Values.widened(V, IsProduct);
}

Value Interpreter::evaluateIntegralCast(const CastExpr *E) {
  const Expr *Operand = E->getSubExpr();
  Value From = evaluate(Operand);
  Value Result = Values.cast(From, Operand->getType(), E->getType());
  const auto *Implicit = dyn_cast<ImplicitCastExpr>(E);
  if (!Implicit || Implicit->isPartOfExplicitCast())
    noteWidening(E, Result);
  else
    Values.Wrapped.checkConversion(
        {Operand->IgnoreParens(), Top->Function, Now.active()}, From,
        Types.scalar(E->getType()), isProduct(Operand), Result);
  return Result;
}

Value Interpreter::evaluateCast(const CastExpr *E) {
  const Expr *Operand = E->getSubExpr();
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    return evaluateLoad(Operand);
  case CK_NoOp:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_AtomicToNonAtomic:
  case CK_NonAtomicToAtomic:
  case CK_ToVoid:
    return evaluate(Operand);
  case CK_NullToPointer:
    evaluate(Operand);
    return Value::pointer(0);
  case CK_IntegralCast:
    return evaluateIntegralCast(E);
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_IntegralToPointer:
  case CK_FloatingCast:
  case CK_FloatingToBoolean:
  case CK_FloatingToIntegral:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
    return Values.cast(evaluate(Operand), Operand->getType(), E->getType());
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    bool Upward = E->getCastKind() != CK_BaseToDerived;
    QualType Class = Upward ? Operand->getType() : E->getType();
    if (Class->isPointerType())
      Class = Class->getPointeeType();
    int64_t Offset = 0;
    for (const CXXBaseSpecifier *Base : E->path()) {
      Offset += Types.offset(Class->getAsCXXRecordDecl(), *Base);
      Class = Base->getType();
    }
    return Values.advance(evaluate(Operand), Upward ? Offset : -Offset);
  }
  case CK_LValueToRValueBitCast:
    return Store.load(evaluate(Operand), E->getType(), Operand);
  default:
    Values.dropped(evaluate(Operand));
    return unknownResult({.Site = E});
  }
}

} // namespace cudamem
