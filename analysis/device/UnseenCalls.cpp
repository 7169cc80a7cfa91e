#include "analysis/device/UnseenCalls.h"

using namespace clang;

namespace cudamem {

namespace {

/// What an argument points or refers to.
struct Operand {
  const Value &Address;
  const Expr *Source;
  QualType Type;
  bool IsReference;
};

bool isAssignment(const FunctionDecl *Function) {
  return CXXOperatorCallExpr::isAssignmentOp(Function->getOverloadedOperator());
}

} // namespace

Value assumeUnseenCall(WarpContext &W, Call &C) {
  llvm::SmallVector<Operand, 4> Operands;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  if (C.This && Method && Method->isInstance())
    Operands.push_back({*C.This, C.ThisSource,
                        Method->getFunctionObjectParameterType(), true});
  bool IsUniform = true;
  for (auto [Index, Argument] : llvm::enumerate(C.Arguments)) {
    const Expr *Source = Index < C.Sources.size() ? C.Sources[Index] : nullptr;
    IsUniform &= Argument.isUniform(W.activeLanes());
    if (Source && Source->isGLValue())
      Operands.push_back({Argument, Source, Source->getType(), true});
    else if (Source && Source->getType()->isPointerType())
      Operands.push_back(
          {Argument, Source, Source->getType()->getPointeeType(), false});
    else
      IsUniform &= Source && !Layout::isAggregate(Source->getType());
  }

  bool IsLibrary = C.Callee && isInLibrary(C.Callee);
  StringRef Library = C.Callee ? libraryOf(C.Callee) : "";
  // Arithmetic, as on `half`, is all that the toolkit declares at the top
  // level.
  bool IsArithmetic = (IsLibrary && (Library.empty() || Library == "std")) ||
                      (C.Callee && C.Callee->getBuiltinID() &&
                       !identifierOf(C.Callee).starts_with("__nvvm"));
  if (identifierOf(C.Callee).ends_with("_sync"))
    W.meet(C.Site);
  if (!IsArithmetic)
    W.possibleBarrier();
  for (const Operand &O : Operands) {
    bool IsConst = O.Type.isConstQualified();
    int64_t Bytes = W.Types.size(O.Type), Alignment = W.Types.alignment(O.Type);
    if (O.IsReference && IsLibrary && Bytes <= MaxAccessBytes) {
      bool Assigns = &O == Operands.begin() && isAssignment(C.Callee);
      if (!Assigns || C.Callee->getOverloadedOperator() != OO_Equal)
        W.access(O.Address, {.Op = Operation::Load,
                             .Bytes = Bytes,
                             .Alignment = Alignment,
                             .Site = O.Source,
                             .UsesOldValue = IsConst || Assigns});
      if (Assigns)
        W.access(O.Address, {Operation::Store, Bytes, Alignment, O.Source});
    } else if (const Object *Target = W.objectAt(O.Address);
               O.IsReference && !IsConst && Target &&
               Target->Kind == Storage::Shared) {
      W.fence();
    } else if (!O.IsReference) {
      Value Anywhere = O.Address;
      Anywhere.Unknown = AllLanes;
      Anywhere.LanesAgree = false;
      W.access(Anywhere, {IsConst ? Operation::Load : Operation::Store,
                          std::max<int64_t>(Bytes, 1), Alignment, O.Source,
                          /*IsAddress=*/true});
    }
    if (!IsConst)
      W.forget(O.Address, O.IsReference ? Bytes : ToTheEnd);
  }

  if (C.Callee && isAssignment(C.Callee) && !Operands.empty())
    return Operands.front().Address;
  Value Result = W.unknownResult(C);
  // A reference into a library's object, such as a fragment, is no access.
  if (C.Site && C.Site->isGLValue() && C.This && W.objectAt(*C.This) &&
      W.objectAt(*C.This)->Kind == Storage::Stack)
    return W.functionPointer(nullptr);
  if (Result.Kind == ValueKind::Real)
    Result.LanesAgree = IsArithmetic && IsUniform && Operands.empty();
  return Result;
}

} // namespace cudamem
