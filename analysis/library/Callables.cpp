// Library code that calls the user's: threads, `call_once` and `std::function`.

#include "analysis/library/Models.h"

#include <future>

using namespace clang;

namespace cudamem {
namespace {

/// Calls argument \p Index with those that follow it.
std::optional<Value> callArgument(HostContext &H, Call C, unsigned Index) {
  if (C.Sources.size() != C.Arguments.size() || Index >= C.Arguments.size())
    return std::nullopt;
  Value Callable = C.Arguments[Index];
  QualType Type = C.Sources[Index]->getType();
  C.Arguments.erase(C.Arguments.begin(), C.Arguments.begin() + Index + 1);
  C.Sources = C.Sources.drop_front(Index + 1);
  C.ThisSource = nullptr;
  C.Destination = {};
  return callObject(H, Callable, Type, std::move(C));
}

std::optional<Value> callOnce(HostContext &H, Call &C) {
  Value Done = H.truthOf(H.load(C.Arguments[0], H.AST.IntTy, nullptr), IntType);
  H.when(Done, false, [&] {
    if (!callArgument(H, C, 1))
      H.callUnseen(C);
  });
  H.store(C.Arguments[0], H.AST.IntTy, Value::integer(1), nullptr);
  return Value();
}

std::optional<Value> createPosixThread(HostContext &H, Call &C) {
  Call Start{C.Site, H.functionAt(C.Arguments[2])};
  if (!Start.Callee)
    return std::nullopt;
  Start.Arguments.push_back(C.Arguments[3]);
  H.runAsThread(Start.Arguments, [&] { H.escape(H.invoke(Start)); });
  return Value();
}

std::optional<Value> joinThread(HostContext &H, Call &) {
  H.joinThread();
  return Value();
}

/// The thread's result has escaped, and comes back as an unknown pointer.
std::optional<Value> joinPosixThread(HostContext &H, Call &C) {
  if (!isSame(C.Arguments[1], Value::pointer(0)))
    H.store(C.Arguments[1], H.AST.VoidPtrTy, H.externalPointer(), nullptr);
  return joinThread(H, C);
}

std::optional<Value> threadMethod(HostContext &H, Call &C) {
  if (identifierOf(C.Callee) == "join")
    return joinThread(H, C);
  if (isa<CXXConstructorDecl>(C.Callee) && C.Callee->isTemplateInstantiation())
    return startThread(H, C);
  return std::nullopt;
}

/// A `std::function` holds a function, or a copy of a closure, in its first
/// word.
std::optional<Value> functionMethod(HostContext &H, Call &C) {
  if (isa<CXXDestructorDecl>(C.Callee))
    return Value();
  if (isa<CXXConversionDecl>(C.Callee))
    return H.truthOf(H.load(*C.This, H.AST.VoidPtrTy, nullptr), PointerType);
  if (C.Callee->getOverloadedOperator() == OO_Call) {
    Value Held = H.load(*C.This, H.AST.VoidPtrTy, nullptr);
    const Object *Callable = H.objectAt(Held);
    const auto *Class =
        Callable ? dyn_cast_or_null<CXXRecordDecl>(Callable->Declaration)
                 : nullptr;
    std::optional<Value> Result =
        Class ? callObject(H, Held,
                           Class->getASTContext().getCanonicalTagType(Class), C)
              : callObject(H, *C.This, H.AST.VoidPtrTy, C);
    if (Result)
      return Result;
    C.Callee = nullptr;
    return H.callUnseen(C);
  }
  if (C.Sources.size() != 1 || !(isa<CXXConstructorDecl>(C.Callee) ||
                                 C.Callee->getOverloadedOperator() == OO_Equal))
    return std::nullopt;
  QualType Given = C.Sources[0]->getType();
  const CXXRecordDecl *Class = Given->getAsCXXRecordDecl();
  Value Held = C.Arguments[0];
  if (Class && identifierOf(Class) != "function") {
    if (!Given.isTriviallyCopyableType(H.AST))
      return std::nullopt;
    Held = H.newObject(Class);
    H.copy(Held, C.Arguments[0], Given, nullptr, nullptr);
  } else if (!Given->isFunctionType() && C.Sources[0]->isGLValue()) {
    Held = H.load(Held, H.AST.VoidPtrTy, nullptr);
  }
  H.store(*C.This, H.AST.VoidPtrTy, Held, nullptr);
  return C.This;
}

const ModelRow<HostStep> Table[] = {
    {"call_once", 2, callOnce},
    {"async", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       Call Task = C;
       if (C.Callee->getParamDecl(0)->getType()->isEnumeralType() &&
           !C.Sources.empty()) {
         // A deferred task runs later, on the thread that waits for it.
         if (C.Arguments[0].Bits == int64_t(std::launch::deferred))
           return std::nullopt;
         Task.Arguments.erase(Task.Arguments.begin());
         Task.Sources = Task.Sources.drop_front();
       }
       if (!startThread(H, std::move(Task)))
         return std::nullopt;
       return H.unknownResult(C);
     }},
    {"pthread_create", 4, createPosixThread},
    {"pthread_join", 2, joinPosixThread},
    {"ref cref", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       return returnPointer(H, C, C.Arguments[0]);
     }},
};

} // namespace

bool constructAt(HostContext &H, Call C, const Value &Address, QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return false;
  C.Callee = nullptr;
  for (const CXXConstructorDecl *Candidate : Class->ctors())
    if (Candidate->getNumParams() == C.Arguments.size() &&
        !Candidate->isCopyOrMoveConstructor() &&
        std::exchange(C.Callee, Candidate))
      return false;
  C.This = Address;
  C.ThisSource = nullptr;
  return C.Callee && (C.Callee->hasBody() || C.Callee->isDefaulted()) &&
         forwardCall(H, std::move(C));
}

std::optional<Value> startThread(HostContext &H, Call C) {
  std::optional<Value> Result;
  // The thread gets copies of its arguments, and shares what they point to.
  llvm::SmallVector<Value> Shared;
  for (const Value &Argument : C.Arguments)
    Shared.append(H.valuesIn(Argument));
  H.runAsThread(Shared, [&] {
    Result = callArgument(H, std::move(C), 0);
    // What it returns, or the record that holds it, comes back as unknown.
    if (Result) {
      H.escape(*Result);
      H.copyAway(*Result);
    }
  });
  return Result;
}

HostModel findCallables(const LibraryName &F) {
  if (F.Namespace != "std" && !F.Name.starts_with("pthread_"))
    return nullptr;
  if (F.Class == "thread" || F.Class == "jthread")
    return threadMethod;
  if (F.Class.ends_with("future") && (F.Name == "get" || F.Name == "wait"))
    return [](HostContext &H, Call &) -> std::optional<Value> {
      H.joinThread();
      return std::nullopt;
    };
  if (F.Class == "function")
    return functionMethod;
  return F.Class.empty() ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
