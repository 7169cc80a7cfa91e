// Finding the callee, passing arguments and running its body.

#include "analysis/interpreter/Interpreter.h"

#include "analysis/facts/Budgets.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {
namespace {

bool returnsFirstArgument(unsigned Builtin) {
  switch (Builtin) {
  case Builtin::BImove:
  case Builtin::BImove_if_noexcept:
  case Builtin::BIforward:
  case Builtin::BIas_const:
  case Builtin::BIaddressof:
  case Builtin::BI__addressof:
  case Builtin::BI__builtin_addressof:
  case Builtin::BI__builtin_expect:
  case Builtin::BI__builtin_launder:
  case Builtin::BI__builtin_assume_aligned:
    return true;
  default:
    return false;
  }
}

/// The call operator behind the function that a lambda converts to.
const FunctionDecl *invokedOperator(const CXXMethodDecl *Invoker) {
  const CXXMethodDecl *Operator = Invoker->getParent()->getLambdaCallOperator();
  FunctionTemplateDecl *Generic = Operator->getDescribedFunctionTemplate();
  if (!Generic)
    return Operator;
  void *Position = nullptr;
  return Generic->findSpecialization(
      Invoker->getTemplateSpecializationArgs()->asArray(), Position);
}

} // namespace

Value Interpreter::abstractObject(const void *Key, const NamedDecl *Named) {
  ObjectId &Id = AbstractObjects[Key];
  if (!Id)
    Id = Now.addObject(
        {.Kind = Storage::Abstract, .Declaration = Named, .Ignored = true});
  return Value::pointer(addressOf(Id));
}

Value Interpreter::functionPointer(const NamedDecl *Function) {
  if (Function)
    Function = identityOf(Function);
  return abstractObject(Function, Function);
}

const FunctionDecl *functionAt(State &Now, const Value &Pointer) {
  const Object *O = Now.objectAt(Pointer);
  if (!O || (Pointer.Unknown & Now.active()) ||
      !Pointer.isUniform(Now.active()))
    return nullptr;
  return dyn_cast_or_null<FunctionDecl>(O->Declaration);
}

Value Interpreter::unknownResult(const Call &C) {
  if (!C.Site ||
      isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(C.Callee))
    return {};
  QualType Type = C.Site->getType();
  if (C.Site->isGLValue())
    return Values.unknown(AST.VoidPtrTy, C.Site);
  if (Type->isVoidType())
    return {};
  if (!Layout::isAggregate(Type))
    return Values.unknown(Type, C.Site);
  Store.forget(C.Destination, Types.size(Type));
  return C.Destination;
}

void Interpreter::resolveCallee(const CallExpr *E, Call &C) {
  C.Callee = E->getDirectCallee();
  C.Sources = ArrayRef(E->getArgs(), E->getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  const Expr *Target = E->getCallee()->IgnoreParens();
  bool MayBeOverridden = Method && Method->isVirtual();
  if (Method && isa<CXXOperatorCallExpr>(E) &&
      !Method->isExplicitObjectMemberFunction()) {
    C.ThisSource = C.Sources.consume_front();
  } else if (const auto *Access =
                 dyn_cast<MemberExpr>(Target->IgnoreImpCasts());
             Access && Method) {
    C.ThisSource = Access->getBase();
    MayBeOverridden &= !Access->hasQualifier();
  } else if (const auto *Bound = dyn_cast<BinaryOperator>(Target);
             Bound && Bound->isPtrMemOp()) {
    C.ThisSource = Bound->getLHS();
    C.Callee = functionAt(Now, evaluate(Bound->getRHS()));
  } else if (!C.Callee) {
    C.Callee = functionAt(Now, evaluate(Target));
  }
  if (C.ThisSource)
    C.This = evaluate(C.ThisSource);
  if (MayBeOverridden && C.This)
    C.Callee = overriderOf(Method, *C.This);
}

Value Interpreter::evaluateCall(const CallExpr *E, const Value &Destination) {
  if (!Now.active() || isa<CXXPseudoDestructorExpr>(E->getCallee()))
    return {};
  if (E->isTypeDependent())
    return evaluateOpaquely(E);
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E)) {
    launch(Launch);
    return {};
  }
  const FunctionDecl *Direct = E->getDirectCallee();
  if (unsigned Builtin = Direct ? Decls.of(Direct).Builtin : 0) {
    if (returnsFirstArgument(Builtin))
      return evaluate(E->getArg(0));
    if (Builtin == Builtin::BI__builtin_is_constant_evaluated ||
        Builtin == Builtin::BI__builtin_constant_p ||
        Builtin == Builtin::BI__builtin_assume)
      return {};
  }
  Call C{.Site = E, .Destination = Destination};
  resolveCallee(E, C);
  for (const Expr *Source : C.Sources)
    C.Arguments.push_back(evaluate(Source));

  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (Method && Method->isTrivial() && C.This &&
      (Method->isCopyAssignmentOperator() ||
       Method->isMoveAssignmentOperator())) {
    Store.copy(*C.This, C.Arguments[0],
               Method->getFunctionObjectParameterType(), C.ThisSource,
               C.Sources[0]);
    return *C.This;
  }
  return invoke(C);
}

bool Interpreter::canRun(const Call &C, const FunctionDecl *Definition) {
  unsigned Repeats = 0;
  for (const Frame *F = Top; F; F = F->Caller)
    Repeats += F->Function == Definition;
  MetTooDeepCall |= Top->Depth >= budget::MaxCallDepth;
  bool CanRun =
      Repeats < budget::MaxRecursion && Top->Depth < budget::MaxCallDepth;
  if (CanRun || Repeats >= budget::MaxRecursion)
    called(C, CanRun ? CallKind::Run : CallKind::TooDeeplyRecursive);
  return CanRun;
}

void Interpreter::runOutside(const FunctionDecl *Entry,
                             llvm::function_ref<void()> Body) {
  Frame Outside{Entry};
  llvm::SaveAndRestore Current(Top, &Outside);
  Body();
}

Value Interpreter::invoke(Call &C) {
  if (!Now.active())
    return {};
  if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee)) {
    const CXXRecordDecl *Class = Method->getParent();
    if (Class->isLambda() && isa<CXXConversionDecl>(Method) &&
        !Class->isGenericLambda())
      return functionPointer(Class->getLambdaStaticInvoker());
    if (Method->isLambdaStaticInvoker())
      C.Callee = invokedOperator(Method);
  }
  if (!C.Callee)
    return callUnseen(C);
  FunctionTraits Traits = Decls.of(C.Callee);
  if (!Traits.Definition && !Traits.NeverReturns)
    if (const FunctionDecl *Linked = link(C.Callee))
      Traits = Decls.of(C.Callee = Linked);
  std::optional<Value> Result = intercept(C);
  if (!Result && !Traits.Definition && runImplicitMember(C))
    return {};
  if (!Result)
    Result = Traits.Definition && canRun(C, Traits.Definition)
                 ? runBody(Traits.Definition, C)
                 : callUnseen(C);
  if (Traits.NeverReturns)
    endPath();
  return *Result;
}

void Interpreter::bindParameters(const FunctionDecl *Definition, Call &C) {
  for (auto [Parameter, Argument] :
       llvm::zip(Definition->parameters(), C.Arguments)) {
    QualType Type = Parameter->getType();
    Value Address = Argument;
    if (!Type->isReferenceType() && !Layout::isAggregate(Type)) {
      Address = newLocal(Type, Parameter);
      Store.store(Address, Type, Argument, nullptr);
    }
    Top->Variables[Parameter] = std::move(Address);
  }
  // `va_arg` gives unknown values, which may be any of these.
  for (size_t Index = Definition->getNumParams(); Index < C.Arguments.size();
       ++Index)
    Values.dropped(C.Arguments[Index]);
}

void Interpreter::bindCaptures(const CXXMethodDecl *CallOperator) {
  const CXXRecordDecl *Closure = CallOperator->getParent();
  Value Self = Top->This;
  for (auto [Capture, Field] :
       llvm::zip(Closure->captures(), Closure->fields())) {
    Value Address = fieldAddress(Self, Field);
    if (Capture.capturesVariable())
      Top->Variables[Capture.getCapturedVar()] = std::move(Address);
    else if (Capture.capturesThis())
      Top->This = Field->getType()->isPointerType()
                      ? Store.load(Address, Field->getType(), nullptr)
                      : Address;
  }
}

Value Interpreter::runBody(const FunctionDecl *Definition, Call &C) {
  QualType Type = Definition->getReturnType();
  bool IsScalar = !Type->isVoidType() && !Layout::isAggregate(Type);
  Scope Outer(*this);
  Frame Callee{Definition, C.Site, Top, Top ? Top->Depth + 1 : 0,
               ++Invocations};
  Callee.This = C.This.value_or(Value::pointer(0));
  Callee.Result = IsScalar ? newLocal(Type) : C.Destination;
  Callee.Return = newJoin();
  llvm::SaveAndRestore Current(Top, &Callee);
  llvm::SaveAndRestore Building(UnderConstruction, {});
  PathDoubt AtCall = Now.doubt();
  {
    Scope Parameters(*this);
    bindParameters(Definition, C);
    if (isLambdaCallOperator(Definition))
      bindCaptures(llvm::cast<CXXMethodDecl>(Definition));
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      runInitialisers(Constructor);
    execute(Definition->getBody());
  }
  // Jumps into nested blocks.
  for (auto &[Label, Waiting] : Callee.Labels) {
    loseTrack();
    arriveAt(Waiting);
  }
  arriveAt(Callee.Return);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Definition))
    destroyParts(Callee.This, Destructor->getParent(), C.Site);
  Now.reconverge(AtCall);
  return IsScalar ? Store.load(Callee.Result, Type, nullptr) : C.Destination;
}

} // namespace cudamem
