// Variables and temporaries, and the expressions that fill them.

#include "analysis/interpreter/Interpreter.h"

#include "analysis/facts/Budgets.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {

Value Interpreter::newLocal(QualType Type, const NamedDecl *Name) {
  return Value::pointer(addressOf(Now.pushLocal(Name, Types.size(Type))));
}

Value Interpreter::temporary(const Expr *Init, bool IsExtended) {
  Value Address = newLocal(Init->getType());
  initialise(Address, Init);
  addCleanup(Address, Init->getType(), Init, !IsExtended);
  return Address;
}

void Interpreter::declare(const VarDecl *Variable) {
  if (Variable->hasGlobalStorage())
    return declareStatic(Variable);
  QualType Type = Variable->getType();
  const Expr *Init = Variable->getInit();
  if (Type->isReferenceType()) {
    if (Init) {
      Value Address = evaluate(Init);
      Top->Variables[Variable] = std::move(Address);
    }
  } else {
    bool IsResult = Variable->isNRVOVariable();
    Value Address = IsResult ? Top->Result : newLocal(Type, Variable);
    Top->Variables[Variable] = Address;
    declared(Variable, Address);
    std::optional<Value> Constant =
        Variable->isConstexpr() ? constantOf(Variable) : std::nullopt;
    if (Constant)
      Store.store(Address, Type, *Constant, nullptr);
    else if (Init)
      initialise(Address, Init);
    if (!IsResult)
      addCleanup(Address, Type, Init, false);
    if (const auto *AtExit = Variable->getAttr<CleanupAttr>())
      Cleanups.push_back(
          {Address, Type, Init, false, AtExit->getFunctionDecl()});
  }
  if (const auto *Whole = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Part : Whole->bindings())
      if (const VarDecl *Holder = Part->getHoldingVar())
        declare(Holder);
}

void Interpreter::zero(const Value &Address, QualType Type) {
  int64_t Bytes = Types.size(Type);
  const Object *O = Now.objectAt(Address);
  if (!O || O->Ignored)
    return;
  if (Layout::isAggregate(Type))
    Store.forget(Address, Bytes);
  if (Type->isArrayType() && Address.isConstant() && O->Bytes == Bytes &&
      !(O->Owners & Now.present() & ~Now.active())) {
    Now.write(objectOf(Address.Bits)).RestIsZero = true;
    return;
  }
  for (const Member &M : Types.members(Type))
    Store.store(Values.advance(Address, M.Offset), M.Type,
                {.Kind = Types.scalar(M.Type).Kind}, nullptr);
}

void Interpreter::initialiseField(const Value &Base, const FieldDecl *Field,
                                  const Expr *Init) {
  Value Address = Values.advance(Base, Types.offset(Field));
  llvm::SaveAndRestore Current(UnderConstruction);
  if (isa<CXXDefaultInitExpr>(Init))
    UnderConstruction = Base;
  if (Field->getType()->isReferenceType())
    return Store.store(Address, Field->getType(), evaluate(Init), nullptr);
  initialise(Address, Init);
  if (Field->isBitField())
    Store.forget(Address, Types.size(Field->getType()));
}

void Interpreter::initialiseElements(
    const Value &Address, QualType Element, uint64_t First, uint64_t Count,
    llvm::function_ref<void(const Value &, uint64_t)> Run) {
  int64_t Bytes = Types.size(Element);
  uint64_t Tracked =
      std::clamp(budget::MaxTrackedElements, std::min(First, Count), Count);
  for (uint64_t Index = First; Index < Tracked && Now.active(); ++Index)
    Run(Values.advance(Address, Index * Bytes), Index);
  if (Tracked < Count)
    Store.forget(Values.advance(Address, Tracked * Bytes),
                 (Count - Tracked) * Bytes);
}

void Interpreter::initialiseList(const Value &Address, QualType Type,
                                 ArrayRef<Expr *> Inits, const Expr *Filler,
                                 const FieldDecl *UnionField) {
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Type)) {
    bool FillsZero = isa_and_nonnull<ImplicitValueInitExpr>(Filler);
    if (FillsZero)
      zero(Address, Type);
    uint64_t Count = FillsZero || !Filler ? Inits.size() : Array->getZExtSize();
    // What is left untracked may still hold pointers to other objects.
    for (const Expr *Init : Inits.drop_front(
             std::min<size_t>(Inits.size(), budget::MaxTrackedElements)))
      if (!Init->getType()->isArithmeticType())
        Values.dropped(evaluate(Init));
    return initialiseElements(
        Address, Array->getElementType(), 0, Count,
        [&](const Value &Element, uint64_t Index) {
          initialise(Element, Index < Inits.size() ? Inits[Index] : Filler);
        });
  }
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Record || !Types.size(Type))
    return Store.forget(Address, ToTheEnd);
  if (Record->isUnion()) {
    if (UnionField && !Inits.empty())
      initialiseField(Address, UnionField, Inits.front());
    return;
  }
  for (const CXXBaseSpecifier &Base : Record->bases())
    if (!Inits.empty())
      initialise(Values.advance(Address, Types.offset(Record, Base)),
                 Inits.consume_front());
  for (const FieldDecl *Field : Record->fields())
    if (!Inits.empty() && !Field->isUnnamedBitField())
      initialiseField(Address, Field, Inits.consume_front());
}

void Interpreter::initialise(const Value &Address, const Expr *Init) {
  if (!Init)
    return;
  QualType Type = Init->getType();
  if (!Layout::isAggregate(Type)) {
    Value New = evaluate(Init);
    noteWidening(Init, New);
    return Store.store(Address, Type, std::move(New), nullptr);
  }
  Now.spend(1);
  Init = Init->IgnoreParens();
  if (Init->isGLValue())
    return Store.copy(Address, evaluate(Init), Type, nullptr, Init);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Init))
    return construct(Address, Construct);
  if (const auto *Called = dyn_cast<CallExpr>(Init)) {
    evaluateCall(Called, Address);
  } else if (const auto *Cast = dyn_cast<CastExpr>(Init)) {
    if (Cast->getSubExpr()->isGLValue())
      Store.copy(Address, evaluate(Cast->getSubExpr()), Type, nullptr,
                 Cast->getSubExpr());
    else
      initialise(Address, Cast->getSubExpr());
  } else if (const auto *Full = dyn_cast<FullExpr>(Init)) {
    size_t First = Cleanups.size();
    initialise(Address, Full->getSubExpr());
    endFullExpression(First);
  } else if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Init)) {
    initialise(Address, Bound->getSubExpr());
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(Init)) {
    initialise(Address, Argument->getExpr());
  } else if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Init)) {
    initialise(Address, Default->getExpr());
  } else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(Init)) {
    initialise(Address, Literal->getInitializer());
  } else if (const auto *List = dyn_cast<InitListExpr>(Init)) {
    if (List->isTransparent() || List->isStringLiteralInit())
      return initialise(Address, List->getInit(0));
    initialiseList(Address, Type, List->inits(), List->getArrayFiller(),
                   List->getInitializedFieldInUnion());
  } else if (const auto *Parens = dyn_cast<CXXParenListInitExpr>(Init)) {
    initialiseList(Address, Type, Parens->getInitExprs(),
                   Parens->getArrayFiller(),
                   Parens->getInitializedFieldInUnion());
  } else if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Init)) {
    zero(Address, Type);
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(Init)) {
    for (auto [Field, Captured] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Captured)
        initialiseField(Address, Field, Captured);
  } else if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(Init)) {
    evaluateConditional(Choice, [&](const Expr *Side) {
      initialise(Address, Side);
      return Value();
    });
  } else if (const auto *Each = dyn_cast<ArrayInitLoopExpr>(Init)) {
    Value Source = evaluate(Each->getCommonExpr()->getSourceExpr());
    BoundValues[Each->getCommonExpr()] = std::move(Source);
    initialiseElements(Address, Each->getSubExpr()->getType(), 0,
                       Each->getArraySize().getZExtValue(),
                       [&](const Value &Element, uint64_t Index) {
                         llvm::SaveAndRestore Current(ElementIndex, Index);
                         initialise(Element, Each->getSubExpr());
                       });
  } else if (const auto *Braces = dyn_cast<CXXStdInitializerListExpr>(Init)) {
    const Expr *Array = Braces->getSubExpr();
    Store.store(Address, AST.VoidPtrTy, evaluate(Array), nullptr);
    Store.store(
        Values.advance(Address, PointerType.Bytes), AST.getSizeType(),
        Value::integer(
            AST.getAsConstantArrayType(Array->getType())->getZExtSize()),
        nullptr);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init)) {
    Call Forwarded{Init, Inherited->getConstructor(), Address};
    for (const ParmVarDecl *Parameter : Top->Function->parameters()) {
      QualType Passed = Parameter->getType();
      Value Held = Top->Variables.lookup(Parameter);
      bool ByAddress = Passed->isReferenceType() || Layout::isAggregate(Passed);
      Forwarded.Arguments.push_back(
          ByAddress ? Held : Store.load(Held, Passed, nullptr));
    }
    invoke(Forwarded);
  } else if (const auto *Comma = dyn_cast<BinaryOperator>(Init);
             Comma && Comma->isCommaOp()) {
    evaluate(Comma->getLHS());
    initialise(Address, Comma->getRHS());
  } else {
    evaluateOpaquely(Init);
    Store.forget(Address, Types.size(Type));
  }
}

void Interpreter::initialise(const Value &Address, QualType Type,
                             const APValue &Constant) {
  if (std::optional<Value> Scalar = scalarOf(Constant))
    return Store.store(Address, Type, *Scalar, nullptr);
  if (Constant.isArray()) {
    QualType Element = AST.getAsArrayType(Type)->getElementType();
    return initialiseElements(Address, Element, 0, Constant.getArraySize(),
                              [&](const Value &At, uint64_t Index) {
                                initialise(
                                    At, Element,
                                    Index < Constant.getArrayInitializedElts()
                                        ? Constant.getArrayInitializedElt(Index)
                                        : Constant.getArrayFiller());
                              });
  }
  const CXXRecordDecl *Record = Type->getAsCXXRecordDecl();
  if (!Constant.isStruct() || !Record)
    return Store.forget(Address, Types.size(Type));
  for (auto [Index, Base] : llvm::enumerate(Record->bases()))
    initialise(Values.advance(Address, Types.offset(Record, Base)),
               Base.getType(), Constant.getStructBase(Index));
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isBitField())
      initialise(Values.advance(Address, Types.offset(Field)), Field->getType(),
                 Constant.getStructField(Field->getFieldIndex()));
}

} // namespace cudamem
