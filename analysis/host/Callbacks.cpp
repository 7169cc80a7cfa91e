// Calls that a library makes into the user's code.

#include "analysis/host/HostThread.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {
namespace {

/// The operator that can take \p Count arguments, if there is just one.
const CXXMethodDecl *callOperatorOf(const CXXRecordDecl *Class, size_t Count) {
  llvm::SmallVector<const FunctionDecl *, 2> Found;
  for (const Decl *Member : Class->decls()) {
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      llvm::append_range(Found, Template->specializations());
    else if (const auto *Method = dyn_cast<CXXMethodDecl>(Member))
      Found.push_back(Method);
  }
  llvm::erase_if(Found, [&](const FunctionDecl *F) {
    return F->getOverloadedOperator() != OO_Call || F->getNumParams() != Count;
  });
  return Found.size() == 1 ? cast<CXXMethodDecl>(Found.front()) : nullptr;
}

} // namespace

std::optional<Value> HostThread::callObject(const Value &Callable,
                                            QualType Type, Call C) {
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl()) {
    C.Callee = callOperatorOf(Class, C.Arguments.size());
    C.This = Callable;
  } else {
    C.Callee = functionAt(
        Type->isFunctionType() ? Callable : load(Callable, Type, nullptr));
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
    C.This.reset();
    if (Method && Method->isInstance()) {
      if (C.Sources.empty() || Method->isVirtual())
        return std::nullopt;
      QualType Holder = C.Sources.consume_front()->getType();
      Value Self = C.Arguments.front();
      C.Arguments.erase(C.Arguments.begin());
      C.This = Holder->isPointerType() ? load(Self, Holder, nullptr) : Self;
    }
  }
  return forward(std::move(C));
}

std::optional<Value> HostThread::forward(Call C) {
  if (!C.Callee || C.Callee->getNumParams() != C.Arguments.size() ||
      C.Sources.size() != C.Arguments.size())
    return std::nullopt;
  for (auto [Parameter, Argument, Given] :
       llvm::zip(C.Callee->parameters(), C.Arguments, C.Sources)) {
    QualType Wanted = Parameter->getType(), Held = Given->getType();
    const CXXRecordDecl *Wrapper = Held->getAsCXXRecordDecl();
    if (identifierOf(Wrapper) == "reference_wrapper") {
      Argument = load(Argument, AST.VoidPtrTy, nullptr);
      Held = Wanted.getNonReferenceType();
    }
    if (Wanted->isReferenceType() || Held->isArrayType() ||
        Held->isFunctionType())
      continue;
    if (Layout::isAggregate(Wanted) || Layout::isAggregate(Held)) {
      if (!AST.hasSameUnqualifiedType(Wanted, Held))
        return std::nullopt;
      Value Own = newLocal(Wanted);
      copy(Own, Argument, Wanted, nullptr, nullptr);
      Argument = Own;
    } else if (Given->isGLValue()) {
      Argument = cast(load(Argument, Held, nullptr), Held, Wanted);
    }
  }
  if (Layout::isAggregate(C.Callee->getReturnType()) &&
      !objectAt(C.Destination))
    C.Destination = newLocal(C.Callee->getReturnType());
  return invoke(C);
}

} // namespace cudamem
