// Calls that a library makes into the user's code.

#include "analysis/library/Models.h"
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

std::optional<Value> callObject(HostContext &H, const Value &Callable,
                                QualType Type, Call C) {
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl()) {
    C.Callee = callOperatorOf(Class, C.Arguments.size());
    C.This = Callable;
  } else {
    C.Callee = H.functionAt(
        Type->isFunctionType() ? Callable : H.load(Callable, Type, nullptr));
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
    C.This.reset();
    if (Method && Method->isInstance()) {
      if (C.Sources.empty() || Method->isVirtual())
        return std::nullopt;
      QualType Holder = C.Sources.consume_front()->getType();
      Value Self = C.Arguments.front();
      C.Arguments.erase(C.Arguments.begin());
      C.This = Holder->isPointerType() ? H.load(Self, Holder, nullptr) : Self;
    }
  }
  return forwardCall(H, std::move(C));
}

std::optional<Value> forwardCall(HostContext &H, Call C) {
  if (!C.Callee || C.Callee->getNumParams() != C.Arguments.size() ||
      C.Sources.size() != C.Arguments.size())
    return std::nullopt;
  for (auto [Parameter, Argument, Given] :
       llvm::zip(C.Callee->parameters(), C.Arguments, C.Sources)) {
    QualType Wanted = Parameter->getType(), Held = Given->getType();
    const CXXRecordDecl *Wrapper = Held->getAsCXXRecordDecl();
    if (identifierOf(Wrapper) == "reference_wrapper") {
      Argument = H.load(Argument, H.AST.VoidPtrTy, nullptr);
      Held = Wanted.getNonReferenceType();
    }
    if (Wanted->isReferenceType() || Held->isArrayType() ||
        Held->isFunctionType())
      continue;
    if (Layout::isAggregate(Wanted) || Layout::isAggregate(Held)) {
      if (!H.AST.hasSameUnqualifiedType(Wanted, Held))
        return std::nullopt;
      Value Own = H.newLocal(Wanted);
      H.copy(Own, Argument, Wanted, nullptr, nullptr);
      Argument = Own;
    } else if (Given->isGLValue()) {
      Argument = H.cast(H.load(Argument, Held, nullptr), Held, Wanted);
    }
  }
  if (Layout::isAggregate(C.Callee->getReturnType()) &&
      !H.objectAt(C.Destination))
    C.Destination = H.newLocal(C.Callee->getReturnType());
  return H.invoke(C);
}

} // namespace cudamem
