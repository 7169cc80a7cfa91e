// Iterators over contiguous memory and thrust's pointers, which we keep as one
// pointer in their first word, and the algorithms that copy and fill with them.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

/// The element and side of a pointer or a known wrapper of one.
std::optional<Cursor> describeCursor(QualType Type) {
  Cursor Found;
  for (Type = Type.getNonReferenceType(); !Type->isPointerType();) {
    StringRef Name = identifierOf(Type->getAsCXXRecordDecl());
    QualType Inner = firstTypeArgument(Type);
    if (Inner.isNull() || (Name != "device_ptr" && Name != "normal_iterator" &&
                           Name != "__normal_iterator"))
      return std::nullopt;
    if (Name == "device_ptr")
      return Cursor{{},
                    Inner,
                    thrustUsesGpu(Type->getAsCXXRecordDecl()->getASTContext())};
    Type = Inner;
  }
  Found.Element = Type->getPointeeType();
  return Found;
}

Value pointerIn(HostContext &H, const Value &Holder) {
  return H.load(Holder, H.AST.VoidPtrTy, nullptr);
}

std::optional<Operator> comparisonOf(OverloadedOperatorKind Kind) {
  switch (Kind) {
  case OO_EqualEqual:
    return Operator::Equal;
  case OO_ExclaimEqual:
    return Operator::NotEqual;
  case OO_Less:
    return Operator::Less;
  default:
    return std::nullopt;
  }
}

std::optional<Value> freeOperator(HostContext &H, Call &C) {
  std::optional<Cursor> Left = cursorArgument(H, C, 0),
                        Right = cursorArgument(H, C, 1);
  OverloadedOperatorKind Kind = C.Callee->getOverloadedOperator();
  if (!Left || !Right)
    return std::nullopt;
  if (Kind == OO_Minus)
    return elementsBetween(H, *Left, *Right);
  if (std::optional<Operator> Op = comparisonOf(Kind))
    return H.apply(*Op, Left->Pointer, Right->Pointer, PointerType);
  return std::nullopt;
}

std::optional<Value> method(HostContext &H, Call &C) {
  std::optional<Cursor> Self = describeCursor(receiverType(C));
  if (!Self || !C.This)
    return std::nullopt;
  if (isa<CXXConstructorDecl>(C.Callee)) {
    std::optional<Cursor> From = C.Arguments.empty() ? Cursor{Value::pointer(0)}
                                                     : cursorArgument(H, C, 0);
    if (!From)
      return std::nullopt;
    H.store(*C.This, H.AST.VoidPtrTy, From->Pointer, nullptr);
    return Value();
  }
  Value Pointer = pointerIn(H, *C.This);
  OverloadedOperatorKind Kind = C.Callee->getOverloadedOperator();
  bool TakesCount =
      C.Arguments.size() == 1 && Kind != OO_PlusPlus && Kind != OO_MinusMinus;
  if (TakesCount && !C.Callee->getParamDecl(0)
                         ->getType()
                         .getNonReferenceType()
                         ->isIntegerType())
    return std::nullopt;
  bool GoesBack =
      Kind == OO_Minus || Kind == OO_MinusEqual || Kind == OO_MinusMinus;
  Value Moved = H.advance(
      Pointer, TakesCount ? scalarArgument(H, C, 0) : Value::integer(1),
      H.Types.size(Self->Element) * (GoesBack ? -1 : 1));
  if (Kind == OO_Star || Kind == OO_Arrow || identifierOf(C.Callee) == "get")
    return returnPointer(H, C, Pointer);
  if (Kind == OO_Plus || Kind == OO_Minus || Kind == OO_Subscript)
    return returnPointer(H, C, Moved);
  if (Kind != OO_PlusPlus && Kind != OO_PlusEqual && !GoesBack)
    return std::nullopt;
  H.store(*C.This, H.AST.VoidPtrTy, Moved, nullptr);
  return C.Callee->getReturnType()->isReferenceType()
             ? *C.This
             : returnPointer(H, C, Pointer);
}

/// The first cursor and the count of `(first, last, ...)` or `(first, n, ...)`.
std::optional<std::pair<Cursor, Value>> rangeOf(HostContext &H, const Call &C) {
  std::optional<Cursor> First = cursorArgument(H, C, 0);
  if (!First || C.Arguments.size() != 3 ||
      !First->Element.isTriviallyCopyableType(H.AST))
    return std::nullopt;
  if (identifierOf(C.Callee).ends_with("_n"))
    return std::pair(*First, scalarArgument(H, C, 1));
  std::optional<Cursor> Last = cursorArgument(H, C, 1);
  if (!Last)
    return std::nullopt;
  return std::pair(*First, elementsBetween(H, *First, *Last));
}

/// Given plain pointers and no policy, thrust's algorithms run on the host too.
std::optional<Value> useOnHost(HostContext &H, Call &C) {
  if (C.Callee->getParamDecl(0)->getType()->isPointerType())
    H.emit(&HostObserver::hostUsed, C.Arguments[0], C.Site);
  return std::nullopt;
}

std::optional<Value> copyRange(HostContext &H, Call &C) {
  auto Range = rangeOf(H, C);
  std::optional<Cursor> To = Range ? cursorArgument(H, C, 2) : std::nullopt;
  if (!To || !H.AST.hasSameUnqualifiedType(To->Element, Range->first.Element))
    return std::nullopt;
  copyElements(H, C, *To, Range->first, Range->second);
  return returnPointer(
      H, C, H.advance(To->Pointer, Range->second, H.Types.size(To->Element)));
}

std::optional<Value> fillRange(HostContext &H, Call &C) {
  auto Range = rangeOf(H, C);
  if (!Range || !Range->first.Element->isArithmeticType())
    return std::nullopt;
  auto &[First, Count] = *Range;
  int64_t Element = H.Types.size(First.Element);
  useOnHost(H, C);
  H.copyAway(C.Arguments[2]);
  H.fill(First.Pointer, bytesOf(H, Count, First.Element), C.Site, Side::Either,
         false);
  return returnPointer(H, C, H.advance(First.Pointer, Count, Element));
}

const ModelRow<HostStep> Table[] = {
    {"copy copy_n", 3, copyRange},
    {"fill fill_n", 3, fillRange},
    {"accumulate count count_if equal exclusive_scan find find_if for_each "
     "generate inclusive_scan inner_product iota max_element min_element "
     "partial_sum reduce reverse sequence sort sort_by_key stable_sort "
     "transform transform_reduce unique",
     2, useOnHost},
    {"raw_pointer_cast device_pointer_cast", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       std::optional<Cursor> Given = cursorArgument(H, C, 0);
       if (!Given)
         return std::nullopt;
       return returnPointer(H, C, Given->Pointer);
     }},
};

} // namespace

bool thrustUsesGpu(const ASTContext &AST) {
  auto Find = [&](const DeclContext *Scope, StringRef Name) {
    DeclContextLookupResult Found = Scope->lookup(&AST.Idents.get(Name));
    return Found.empty() ? nullptr : Found.front();
  };
  const auto *Thrust = dyn_cast_or_null<NamespaceDecl>(
      Find(AST.getTranslationUnitDecl(), "thrust"));
  const auto *System = dyn_cast_or_null<TypedefNameDecl>(
      Thrust ? Find(Thrust, "device_system_tag") : nullptr);
  return !System ||
         StringRef(System->getUnderlyingType().getCanonicalType().getAsString())
             .ends_with("cuda_cub::tag");
}

std::optional<Cursor> cursorArgument(HostContext &H, const Call &C,
                                     unsigned Index) {
  if (Index >= C.Callee->getNumParams())
    return std::nullopt;
  QualType Declared = C.Callee->getParamDecl(Index)->getType();
  // thrust's operators take a base class, which does not tell the element.
  std::optional<Cursor> Found = describeCursor(Declared);
  if (!Found && Index < C.Sources.size() && Declared->isReferenceType())
    Found = describeCursor(C.Sources[Index]->IgnoreParenImpCasts()->getType());
  if (Found)
    Found->Pointer = Declared->isPointerType()
                         ? C.Arguments[Index]
                         : pointerIn(H, C.Arguments[Index]);
  return Found;
}

Value elementsBetween(HostContext &H, const Cursor &From, const Cursor &To) {
  Value Bytes = H.apply(Operator::Subtract, To.Pointer, From.Pointer, LongType);
  Bytes.Kind = ValueKind::Integer;
  return H.apply(
      Operator::Divide, Bytes,
      Value::integer(std::max<int64_t>(H.Types.size(From.Element), 1)),
      LongType);
}

void copyElements(HostContext &H, const Call &C, const Cursor &To,
                  const Cursor &From, const Value &Count) {
  Value Bytes = bytesOf(H, Count, To.Element);
  H.Transfers.copy({C.Site, To.Pointer, From.Pointer, Bytes,
                    directionBetween(From.IsOnDevice, To.IsOnDevice)});
}

HostModel findIterators(const LibraryName &F) {
  if (!llvm::is_contained({"std", "__gnu_cxx", "thrust"}, F.Namespace))
    return nullptr;
  if (llvm::is_contained({"__normal_iterator", "normal_iterator",
                          "iterator_facade", "device_ptr", "pointer"},
                         F.Class))
    return method;
  if (!F.Class.empty())
    return nullptr;
  if (F.Function->isOverloadedOperator() && F.Function->getNumParams() == 2)
    return freeOperator;
  return lookUp(Table, F);
}

} // namespace cudamem
