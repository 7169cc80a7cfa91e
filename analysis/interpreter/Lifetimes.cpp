// Constructors, destructors, dynamic types, `new` and `delete`.

#include "analysis/interpreter/Interpreter.h"

#include "analysis/syntax/Lookup.h"
#include "analysis/syntax/Marks.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {

Interpreter::Scope::~Scope() {
  if (I.Cleanups.size() > Cleanups) {
    I.runCleanups(Cleanups);
    I.Cleanups.resize(Cleanups);
  }
  if (I.Now.stackSize() > StackSize)
    I.Now.popTo(StackSize);
}

void Interpreter::addCleanup(const Value &Address, QualType Type,
                             const Expr *Site, bool IsTemporary) {
  if (Layout::isAggregate(Type) && Types.size(Type) && Type.isDestructedType())
    Cleanups.push_back({Address, Type, Site, IsTemporary});
}

void Interpreter::runCleanups(size_t Keep) {
  for (size_t Index = Cleanups.size(); Index > Keep && Now.active(); --Index) {
    Cleanup Next = Cleanups[Index - 1];
    if (Call Own{.Callee = Next.Function, .Arguments = {Next.Address}};
        Own.Callee)
      invoke(Own);
    else
      destroy(Next.Address, Next.Type, Next.Site);
  }
}

void Interpreter::endFullExpression(size_t FirstCleanup) {
  for (size_t Index = Cleanups.size(); Index > FirstCleanup; --Index) {
    Cleanup Next = Cleanups[Index - 1];
    if (!Next.IsTemporary)
      continue;
    Cleanups.erase(Cleanups.begin() + Index - 1);
    destroy(Next.Address, Next.Type, Next.Site);
  }
}

void Interpreter::construct(const Value &Address, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  QualType Type = E->getType();
  if (E->isElidable())
    if (const auto *Made = dyn_cast<MaterializeTemporaryExpr>(E->getArg(0)))
      return initialise(Address, Made->getSubExpr());
  if (E->requiresZeroInitialization())
    zero(Address, Type);
  if (Constructor->isTrivial()) {
    if (E->getNumArgs())
      Store.copy(Address, evaluate(E->getArg(0)), Type, nullptr, E->getArg(0));
    return;
  }
  auto Run = [&](const Value &At, uint64_t) {
    Call C{E, Constructor, At};
    C.Sources = ArrayRef(E->getArgs(), E->getNumArgs());
    for (const Expr *Source : C.Sources)
      C.Arguments.push_back(evaluate(Source));
    invoke(C);
  };
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Type))
    initialiseElements(Address, AST.getBaseElementType(Type), 0,
                       AST.getConstantArrayElementCount(Array), Run);
  else if (Type->isArrayType())
    Store.forget(Address, ToTheEnd);
  else
    Run(Address, 0);
}

void Interpreter::runInitialisers(const CXXConstructorDecl *Constructor) {
  const CXXRecordDecl *Class = Constructor->getParent();
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    Value Address = Top->This;
    if (const FieldDecl *Field = Init->getAnyMember()) {
      if (const IndirectFieldDecl *Nested = Init->getIndirectMember())
        for (const NamedDecl *Outer : Nested->chain().drop_back())
          if (const auto *Holder = dyn_cast<FieldDecl>(Outer))
            Address = Values.advance(Address, Types.offset(Holder));
      initialiseField(Address, Field, Init->getInit());
      continue;
    }
    if (Init->isBaseInitializer())
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (Base.getType()->getAsCXXRecordDecl() ==
            Init->getBaseClass()->getAsCXXRecordDecl())
          Address = Values.advance(Address, Types.offset(Class, Base));
    initialise(Address, Init->getInit());
  }
  setDynamicType(Top->This, Class);
}

void Interpreter::setDynamicType(const Value &Address,
                                 const CXXRecordDecl *Class) {
  if (!Class->isDynamicClass())
    return;
  // The dynamic type sits where the vtable pointer would. Secondary bases lose
  // theirs, so that no call through them goes to the wrong function.
  Store.store(Address, AST.VoidPtrTy, functionPointer(Class), nullptr);
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (int64_t Offset = Types.offset(Class, Base))
      if (Base.getType()->getAsCXXRecordDecl()->isDynamicClass())
        Store.forget(Values.advance(Address, Offset), PointerType.Bytes);
}

const CXXMethodDecl *Interpreter::overriderOf(const CXXMethodDecl *Method,
                                              const Value &This) {
  if (Method->hasAttr<FinalAttr>() || Method->getParent()->isEffectivelyFinal())
    return Method;
  const Object *Tag = Now.objectAt(Store.load(This, AST.VoidPtrTy, nullptr));
  const auto *Class =
      Tag ? dyn_cast_or_null<CXXRecordDecl>(Tag->Declaration) : nullptr;
  if (Class && Class->hasDefinition())
    return overriderIn(Class->getDefinition(), Method);
  // Libraries' own classes, such as streams and exceptions, are their business.
  return isInLibrary(Method) ? Method : nullptr;
}

void Interpreter::destroy(const Value &Address, QualType Type,
                          const Expr *Site) {
  if (!Now.active() || !Types.size(Type) || !Type.isDestructedType())
    return;
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(Type)) {
    QualType Element = Array->getElementType();
    return initialiseElements(
        Address, Element, 0, Array->getZExtSize(),
        [&](const Value &At, uint64_t) { destroy(At, Element, Site); });
  }
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->getDestructor())
    return;
  Call C{Site, Class->getDestructor(), Address};
  invoke(C);
}

void Interpreter::destroyParts(const Value &Address,
                               const CXXRecordDecl *Record, const Expr *Site) {
  if (Record->isUnion())
    return;
  auto Fields = llvm::to_vector(Record->fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    destroy(Values.advance(Address, Types.offset(Field)), Field->getType(),
            Site);
  for (const CXXBaseSpecifier &Base : llvm::reverse(Record->bases()))
    destroy(Values.advance(Address, Types.offset(Record, Base)), Base.getType(),
            Site);
}

void Interpreter::constructParts(const Value &Address,
                                 const CXXRecordDecl *Class, const Expr *Site) {
  auto ByDefault = [&](const Value &At, QualType Type) {
    const CXXRecordDecl *Part = Type->getAsCXXRecordDecl();
    if (!Part || Part->hasTrivialDefaultConstructor())
      return Part || Type->isArrayType() ? Store.forget(At, Types.size(Type))
                                         : void();
    auto Default =
        llvm::find_if(Part->ctors(), [](const CXXConstructorDecl *C) {
          return !C->getNumParams();
        });
    Call C{Site, Default == Part->ctor_end() ? nullptr : *Default, At};
    invoke(C);
  };
  for (const CXXBaseSpecifier &Base : Class->bases())
    ByDefault(Values.advance(Address, Types.offset(Class, Base)),
              Base.getType());
  for (const FieldDecl *Field : Class->fields()) {
    llvm::SaveAndRestore<std::optional<Value>> Current(UnderConstruction,
                                                       Address);
    if (const Expr *Init = Field->getInClassInitializer())
      initialiseField(Address, Field, Init);
    else
      ByDefault(Values.advance(Address, Types.offset(Field)), Field->getType());
  }
  setDynamicType(Address, Class);
}

/// Clang gives these no body when only a skipped library function calls them.
bool Interpreter::runImplicitMember(const Call &C) {
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  if (!Method || !Method->isDefaulted() || !C.This || !C.Arguments.empty())
    return false;
  if (isa<CXXDestructorDecl>(Method))
    destroyParts(*C.This, Method->getParent(), C.Site);
  else
    constructParts(*C.This, Method->getParent(), C.Site);
  return true;
}

Value Interpreter::evaluateNew(const CXXNewExpr *E) {
  Value Bytes = Value::integer(Types.size(E->getAllocatedType()));
  if (const Expr *Count = E->getArraySize().value_or(nullptr))
    Bytes = Values.apply(Operator::Multiply, evaluate(Count), Bytes, LongType);
  const FunctionDecl *Allocator = E->getOperatorNew();
  Value Address;
  if (Allocator && Allocator->isReservedGlobalPlacementOperator()) {
    Address = evaluate(E->getPlacementArg(0));
  } else if (isa_and_nonnull<CXXMethodDecl>(Allocator)) {
    Call Custom{.Site = E, .Callee = Allocator, .Arguments = {Bytes}};
    for (const Expr *Argument : E->placement_arguments())
      Custom.Arguments.push_back(evaluate(Argument));
    Address = invoke(Custom);
  } else {
    Address = allocate(E, Bytes);
  }
  initialise(Address, E->getInitializer());
  return Address;
}

void Interpreter::evaluateDelete(const CXXDeleteExpr *E) {
  Value Address = evaluate(E->getArgument());
  if (!Now.objectAt(Address))
    return;
  const CXXRecordDecl *Class = E->getDestroyedType()->getAsCXXRecordDecl();
  const CXXMethodDecl *Destructor =
      Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
  if (Destructor && !Destructor->isTrivial()) {
    Call C{nullptr,
           Destructor->isVirtual() ? overriderOf(Destructor, Address)
                                   : Destructor,
           Address};
    invoke(C);
  }
  if (isa_and_nonnull<CXXMethodDecl>(E->getOperatorDelete())) {
    Call Custom{.Callee = E->getOperatorDelete(), .Arguments = {Address}};
    invoke(Custom);
    return;
  }
  release(E, Address);
}

} // namespace cudamem
