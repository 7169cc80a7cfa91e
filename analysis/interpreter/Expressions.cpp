// Dispatch over expressions, and those that name or make objects.

#include "analysis/interpreter/Interpreter.h"

#include "clang/AST/DeclCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {

Value Interpreter::evaluate(const Expr *E) {
  Now.spend(1);
  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return evaluateReference(llvm::cast<DeclRefExpr>(E));
  case Stmt::IntegerLiteralClass: {
    // One that stands for a template's argument can be negative.
    llvm::APInt Bits = llvm::cast<IntegerLiteral>(E)->getValue();
    if (Bits.isNegative() && E->getType()->isSignedIntegerType())
      Bits = Bits.sextOrTrunc(64);
    return Value::integer(Bits.getLimitedValue());
  }
  case Stmt::ParenExprClass:
    return evaluate(llvm::cast<ParenExpr>(E)->getSubExpr());
  case Stmt::BinaryOperatorClass:
    return evaluateBinary(llvm::cast<BinaryOperator>(E));
  case Stmt::CompoundAssignOperatorClass:
    return evaluateCompound(llvm::cast<CompoundAssignOperator>(E));
  case Stmt::UnaryOperatorClass:
    return evaluateUnary(llvm::cast<UnaryOperator>(E));
  case Stmt::ArraySubscriptExprClass:
    return evaluateSubscript(llvm::cast<ArraySubscriptExpr>(E));
  case Stmt::MemberExprClass:
    return evaluateMember(llvm::cast<MemberExpr>(E));
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return evaluate(
        llvm::cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  default:
    break;
  }
  if (E->isPRValue() && Layout::isAggregate(E->getType()))
    return temporary(E, false);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Called = dyn_cast<CallExpr>(E))
    return evaluateCall(Called, {});
  return evaluateRare(E);
}

Value Interpreter::evaluateRare(const Expr *E) {
  switch (E->getStmtClass()) {
  case Stmt::FloatingLiteralClass:
    return Value::real(
        llvm::cast<FloatingLiteral>(E)->getValueAsApproximateDouble());
  case Stmt::CXXBoolLiteralExprClass:
    return Value::integer(llvm::cast<CXXBoolLiteralExpr>(E)->getValue());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return {.Kind = Types.scalar(E->getType()).Kind};
  case Stmt::StringLiteralClass:
    return addressOfText(cast<StringLiteral>(E));
  case Stmt::PredefinedExprClass:
    return functionPointer(nullptr);
  case Stmt::CXXThisExprClass:
    return UnderConstruction.value_or(Top->This);
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return evaluateConditional(
        llvm::cast<AbstractConditionalOperator>(E),
        [&](const Expr *Side) { return evaluate(Side); });
  case Stmt::OpaqueValueExprClass: {
    const auto *Opaque = llvm::cast<OpaqueValueExpr>(E);
    if (auto Bound = BoundValues.find(Opaque); Bound != BoundValues.end())
      return Bound->second;
    return Opaque->getSourceExpr() ? evaluate(Opaque->getSourceExpr())
                                   : evaluateOpaquely(E);
  }
  case Stmt::ConstantExprClass: {
    const auto *Folded = llvm::cast<ConstantExpr>(E);
    if (Folded->hasAPValueResult() && E->isPRValue())
      if (std::optional<Value> Known = scalarOf(Folded->getAPValueResult()))
        return *Known;
    return evaluate(Folded->getSubExpr());
  }
  case Stmt::ExprWithCleanupsClass: {
    size_t First = Cleanups.size();
    Value Result = evaluate(llvm::cast<ExprWithCleanups>(E)->getSubExpr());
    endFullExpression(First);
    return Result;
  }
  case Stmt::MaterializeTemporaryExprClass: {
    const auto *Made = llvm::cast<MaterializeTemporaryExpr>(E);
    return temporary(Made->getSubExpr(), Made->getExtendingDecl());
  }
  case Stmt::CompoundLiteralExprClass: {
    const Expr *Init = llvm::cast<CompoundLiteralExpr>(E)->getInitializer();
    return E->isGLValue() ? temporary(Init, true) : evaluate(Init);
  }
  case Stmt::CXXDefaultArgExprClass:
    return evaluate(llvm::cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return evaluate(llvm::cast<CXXDefaultInitExpr>(E)->getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return evaluate(
        llvm::cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::InitListExprClass: {
    const auto *List = llvm::cast<InitListExpr>(E);
    if (List->getNumInits() == 1)
      return evaluate(List->getInit(0));
    return List->getNumInits() ? evaluateOpaquely(E)
                               : Value{.Kind = Types.scalar(E->getType()).Kind};
  }
  case Stmt::UnaryExprOrTypeTraitExprClass: {
    const auto *Trait = llvm::cast<UnaryExprOrTypeTraitExpr>(E);
    int64_t Bytes =
        Types.size(Trait->getTypeOfArgument().getNonReferenceType());
    return Bytes && Trait->getKind() == UETT_SizeOf ? Value::integer(Bytes)
                                                    : evaluateOpaquely(E);
  }
  case Stmt::ArrayInitIndexExprClass:
    return Value::integer(ElementIndex);
  case Stmt::StmtExprClass: {
    const CompoundStmt *Block = llvm::cast<StmtExpr>(E)->getSubStmt();
    Value Result;
    for (const Stmt *S : Block->body()) {
      if (S == Block->body_back() && isa<Expr>(S) && Now.active())
        Result = evaluate(llvm::cast<Expr>(S));
      else
        execute(S);
    }
    return Result;
  }
  case Stmt::CXXTypeidExprClass: {
    const auto *Query = llvm::cast<CXXTypeidExpr>(E);
    if (Query->isPotentiallyEvaluated())
      return unknownResult({.Site = E});
    QualType Type = Query->isTypeOperand() ? Query->getTypeOperand(runningAST())
                                           : Query->getExprOperand()->getType();
    return abstractObject(Type.getCanonicalType().getTypePtr(), nullptr);
  }
  case Stmt::CXXNewExprClass:
    return evaluateNew(llvm::cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass:
    evaluateDelete(llvm::cast<CXXDeleteExpr>(E));
    return {};
  case Stmt::CXXThrowExprClass:
    if (Handler)
      leaveTo(*Handler);
    endPath();
    return {};
  default:
    return evaluateOpaquely(E);
  }
}

/// Folds what Clang can, such as `sizeof`. Anything else counts as a call to
/// unseen code with the operands as arguments.
Value Interpreter::evaluateOpaquely(const Expr *E) {
  Expr::EvalResult Folded;
  if (!E->isValueDependent() && !E->containsErrors() && E->isPRValue() &&
      E->EvaluateAsRValue(Folded, runningAST()) && !Folded.HasSideEffects)
    if (std::optional<Value> Known = scalarOf(Folded.Val))
      return *Known;
  if (isa<UnaryExprOrTypeTraitExpr, SourceLocExpr>(E))
    return unknownResult({.Site = E});
  llvm::SmallVector<const Expr *> Operands;
  Call Unseen{.Site = E};
  for (const Stmt *Child : E->children()) {
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child)) {
      Operands.push_back(Operand);
      Unseen.Arguments.push_back(evaluate(Operand));
    }
  }
  Unseen.Sources = Operands;
  return callUnseen(Unseen);
}

std::optional<Value> Interpreter::scalarOf(const APValue &Constant) {
  if (Constant.isInt() && Constant.getInt().getBitWidth() <= 64)
    return Value::integer(Constant.getInt().isSigned()
                              ? Constant.getInt().getSExtValue()
                              : int64_t(Constant.getInt().getZExtValue()));
  if (Constant.isFloat()) {
    llvm::APFloat Number = Constant.getFloat();
    bool Inexact = false;
    Number.convert(llvm::APFloat::IEEEdouble(),
                   llvm::APFloat::rmNearestTiesToEven, &Inexact);
    return Value::real(Number.convertToDouble());
  }
  if (Constant.isMemberPointer() && Constant.getMemberPointerPath().empty())
    if (const auto *Field =
            dyn_cast_or_null<FieldDecl>(Constant.getMemberPointerDecl()))
      return Value::integer(Types.offset(Field));
  if (!Constant.isLValue())
    return std::nullopt;
  if (Constant.isNullPointer())
    return Value::pointer(0);
  const auto *Base = Constant.getLValueBase().dyn_cast<const ValueDecl *>();
  if (isa_and_nonnull<FunctionDecl>(Base))
    return functionPointer(Base);
  const auto *Variable = dyn_cast_or_null<VarDecl>(Base);
  if (Variable && Variable->hasGlobalStorage())
    return Values.advance(addressOfGlobal(Variable),
                          Constant.getLValueOffset().getQuantity());
  return std::nullopt;
}

std::optional<Value> Interpreter::constantOf(const VarDecl *Variable) {
  const APValue *Constant = Decls.constantOf(Variable);
  return Constant ? scalarOf(*Constant) : std::nullopt;
}

Value Interpreter::evaluateReference(const DeclRefExpr *E) {
  const ValueDecl *Named = E->getDecl();
  if (auto Found = Top->Variables.find(Named); Found != Top->Variables.end())
    return Found->second;
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Named))
    return Value::integer(Enumerator->getInitVal().getExtValue());
  if (isa<FunctionDecl>(Named))
    return functionPointer(Named);
  if (const auto *Field = dyn_cast<FieldDecl>(Named))
    return Value::integer(Types.offset(Field));
  if (const auto *Binding = dyn_cast<BindingDecl>(Named))
    if (Binding->getBinding())
      return evaluate(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(Named);
  if (Variable && Variable->hasGlobalStorage()) {
    Value Address = addressOfGlobal(Variable);
    return Variable->getType()->isReferenceType()
               ? Store.load(Address, Variable->getType(), nullptr)
               : Address;
  }
  // A constant that a lambda uses without capturing it.
  if (Variable && Variable->isUsableInConstantExpressions(runningAST()) &&
      !Variable->getType()->isReferenceType() && Variable->getInit())
    return temporary(Variable->getInit(), false);
  return unknownResult({.Site = E});
}

Value Interpreter::fieldAddress(const Value &Base, const FieldDecl *Field) {
  Value Address = Values.advance(Base, Types.offset(Field));
  return Field->getType()->isReferenceType()
             ? Store.load(Address, Field->getType(), nullptr)
             : Address;
}

Value Interpreter::evaluateMember(const MemberExpr *E) {
  Value Base = evaluate(E->getBase());
  const ValueDecl *Named = E->getMemberDecl();
  if (const auto *Field = dyn_cast<FieldDecl>(Named)) {
    Value Address = fieldAddress(Base, Field);
    bool IsRead = E->isPRValue() && !Layout::isAggregate(E->getType());
    return IsRead ? loadFrom(E, Address) : Address;
  }
  if (const auto *Variable = dyn_cast<VarDecl>(Named))
    return addressOfGlobal(Variable);
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(Named))
    return Value::integer(Enumerator->getInitVal().getExtValue());
  return functionPointer(Named);
}

Value Interpreter::evaluateSubscript(const ArraySubscriptExpr *E) {
  if (!E->getBase()->getType()->isPointerType())
    return evaluateOpaquely(E);
  Value Base = evaluate(E->getBase());
  Value Index = evaluate(E->getIdx());
  subscripted(E, Base, Index);
  if (int64_t Bytes = Types.size(E->getType()))
    return Values.advance(Base, Index, Bytes);
  // Rows of a variable-length array.
  return Values.advance(Base, Values.unknown(AST.LongTy, E), 1);
}

Value Interpreter::evaluateConditional(
    const AbstractConditionalOperator *E,
    llvm::function_ref<Value(const Expr *)> Run) {
  if (const auto *Elvis = dyn_cast<BinaryConditionalOperator>(E)) {
    Value Common = evaluate(Elvis->getCommon());
    BoundValues[Elvis->getOpaqueValue()] = std::move(Common);
  }
  Value Condition = evaluate(E->getCond());
  Value Result = choose(
      Condition, E->getTrueExpr(), E->getFalseExpr(),
      [&] { return Run(E->getTrueExpr()); },
      [&] { return Run(E->getFalseExpr()); });
  Result.StandIns |= Condition.StandIns;
  Result.Doubts.addIf(Doubt::Guess, Condition.Doubts.has(Doubt::Guess));
  return Result;
}

// Bit-fields share their bytes, so their values are not kept.

Value Interpreter::loadFrom(const Expr *Source, const Value &Address) {
  Value Loaded = Store.load(Address, Source->getType(), Source);
  return Source->getObjectKind() == OK_BitField
             ? Values.unknown(Source->getType(), Source)
             : Loaded;
}

void Interpreter::storeTo(const Expr *Target, const Value &Address, Value New) {
  Store.store(Address, Target->getType(), std::move(New), Target);
  if (Target->getObjectKind() == OK_BitField)
    Store.forget(Address, Types.size(Target->getType()));
}

} // namespace cudamem
