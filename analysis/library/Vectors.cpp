// `std::vector` and thrust's two vectors. We keep the data pointer in the first
// word and the length in the second, and one buffer for the vector's whole
// life.

#include "analysis/library/Models.h"

#include "analysis/facts/Budgets.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {
namespace {

/// Another allocator may give managed or pinned memory.
bool hasUsualAllocator(const CXXRecordDecl *Class) {
  const TemplateArgumentList &Arguments =
      cast<ClassTemplateSpecializationDecl>(Class)->getTemplateArgs();
  if (Arguments.size() != 2 || Arguments[1].getKind() != TemplateArgument::Type)
    return false;
  const CXXRecordDecl *Allocator =
      Arguments[1].getAsType()->getAsCXXRecordDecl();
  return identifierOf(Allocator) == "device_allocator" ||
         (identifierOf(Allocator) == "allocator" &&
          libraryOf(Allocator) == "std");
}

bool isVector(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  QualType Element = firstTypeArgument(Type);
  return !Element.isNull() && !Element->isBooleanType() &&
         !Element->isIncompleteType() && hasUsualAllocator(Class) &&
         llvm::is_contained({"std", "thrust"}, libraryOf(Class)) &&
         llvm::is_contained({"vector", "host_vector", "device_vector"},
                            identifierOf(Class));
}

class Vector {
public:
  Vector(HostContext &H, Call &C, Value Self, QualType Type)
      : H(H), C(C), Self(std::move(Self)), Element(firstTypeArgument(Type)),
        IsOnDevice(identifierOf(Type->getAsCXXRecordDecl()) ==
                       "device_vector" &&
                   thrustUsesGpu(H.runningAST())),
        IsPlain(Element.isTriviallyCopyableType(H.AST)),
        IsStandard(isVector(Type) &&
                   libraryOf(Type->getAsCXXRecordDecl()) == "std") {}

  std::optional<Value> run();

private:
  Value data() {
    Value Data = H.load(Self, H.AST.VoidPtrTy, nullptr);
    if (IsStandard)
      H.Buffers.knowAsPageable(Data);
    return Data;
  }
  Value size() { return H.load(sizeAddress(), H.AST.getSizeType(), nullptr); }
  Value sizeAddress() { return H.advance(Self, PointerType.Bytes); }
  Value at(const Value &Index) {
    return H.advance(data(), Index, H.Types.size(Element));
  }
  Cursor cursor() { return {data(), Element, IsOnDevice}; }
  QualType parameter(unsigned Index) {
    return C.Callee->getParamDecl(Index)->getType();
  }

  void set(const Value &Data, const Value &Count);
  void resize(const Value &Count);
  bool fill(const Value &Count, unsigned ValueIndex, const Value &Start);
  bool assignFrom();
  bool append();
  bool destroy();

  HostContext &H;
  Call &C;
  Value Self;
  QualType Element;
  bool IsOnDevice, IsPlain, IsStandard;
};

void Vector::set(const Value &Data, const Value &Count) {
  H.store(Self, H.AST.VoidPtrTy, Data, nullptr);
  H.store(sizeAddress(), H.AST.getSizeType(), Count, nullptr);
}

void Vector::resize(const Value &Count) {
  Value Data = data();
  if (Data.isConstant() && !Data.Bits)
    Data = H.Buffers.allocate(
        IsOnDevice ? Storage::Device : H.Buffers.storageOfNew(),
        bytesOf(H, Count, Element), C.Site,
        IsOnDevice ? "thrust::device_vector" : "std::vector");
  else if (!isSame(Count, size()))
    H.Buffers.forgetSize(Data);
  set(Data, Count);
}

/// Gives the elements from \p Start on the value of an argument, or their
/// default.
bool Vector::fill(const Value &Count, unsigned ValueIndex, const Value &Start) {
  bool HasValue = ValueIndex < C.Arguments.size() &&
                  H.AST.hasSameUnqualifiedType(
                      parameter(ValueIndex).getNonReferenceType(), Element);
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  bool DefaultsToZero =
      !Class || Class->hasTrivialDefaultConstructor() ||
      (libraryOf(Class) == "std" && Class->getName() != "array");
  if (!HasValue && !DefaultsToZero && Start.isConstant() &&
      Count.isConstant() && Count.Bits <= budget::MaxElementsRun) {
    resize(Count);
    return llvm::all_of(llvm::seq(std::min(Start.Bits, Count.Bits), Count.Bits),
                        [&](int64_t Index) {
                          return constructAt(
                              H, {C.Site}, at(Value::integer(Index)), Element);
                        }) ||
           IsPlain;
  }
  if (HasValue ? !IsPlain : !DefaultsToZero && !IsPlain)
    return false;
  if (HasValue)
    H.copyAway(C.Arguments[ValueIndex]);
  resize(Count);
  H.fill(
      at(Start),
      bytesOf(H, H.apply(Operator::Subtract, Count, Start, LongType), Element),
      C.Site, Side::Either, !HasValue && DefaultsToZero);
  return true;
}

/// From another vector, a list, a range, or a count and a value.
bool Vector::assignFrom() {
  QualType Given = parameter(0).getNonReferenceType();
  if (Given->isIntegerType())
    return fill(scalarArgument(H, C, 0), 1, {});
  if (llvm::is_contained({"allocator", "device_allocator"},
                         identifierOf(Given->getAsCXXRecordDecl())))
    return true;
  if (!C.Sources.empty() &&
      isVector(C.Sources[0]->IgnoreParenImpCasts()->getType()))
    Given = C.Sources[0]->IgnoreParenImpCasts()->getType();
  bool IsList = identifierOf(Given->getAsCXXRecordDecl()) == "initializer_list";
  std::optional<Cursor> From;
  Value Count;
  if (isVector(Given) || IsList) {
    Vector Other(H, C, C.Arguments[0], Given);
    From = Other.cursor();
    Count = Other.size();
    if (parameter(0)->isRValueReferenceType() &&
        IsOnDevice == Other.IsOnDevice) {
      Other.set(Value::pointer(0), {});
      set(From->Pointer, Count);
      return true;
    }
  } else if (std::optional<Cursor> Last = cursorArgument(H, C, 1)) {
    From = cursorArgument(H, C, 0);
    Count = elementsBetween(H, From.value_or(*Last), *Last);
  }
  if (!From || !IsPlain ||
      !H.AST.hasSameUnqualifiedType(From->Element, Element))
    return false;
  resize(Count);
  copyElements(H, C, cursor(), *From, Count);
  return true;
}

bool Vector::append() {
  bool TakesElement =
      C.Arguments.size() == 1 &&
      H.AST.hasSameUnqualifiedType(parameter(0).getNonReferenceType(), Element);
  bool Moves = TakesElement && parameter(0)->isRValueReferenceType();
  bool StartsThread =
      !TakesElement && identifierOf(Element->getAsCXXRecordDecl()) == "thread";
  bool Constructs = !TakesElement && !StartsThread;
  if (IsOnDevice || (TakesElement && !IsPlain && !Moves) ||
      (StartsThread && !startThread(H, C)))
    return false;
  Value Index = size();
  resize(H.apply(Operator::Add, Index, Value::integer(1), LongType));
  H.Buffers.forgetSize(data());
  if (!TakesElement)
    return !Constructs || constructAt(H, C, at(Index), Element);
  H.copy(at(Index), C.Arguments[0], Element, nullptr, nullptr);
  // A move leaves null behind, so that the source's destructor frees nothing.
  if (!IsPlain)
    H.zero(C.Arguments[0], Element);
  return true;
}

bool Vector::destroy() {
  Value Count = size();
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (Element.isDestructedType() && identifierOf(Class) != "thread") {
    if (!Count.isConstant() || Count.Bits > budget::MaxElementsRun)
      return false;
    for (int64_t Index = 0; Index < Count.Bits; ++Index)
      H.destroy(at(Value::integer(Index)), Element, C.Site);
  }
  if (isa<CXXDestructorDecl>(C.Callee))
    H.Buffers.release(data(), IsOnDevice ? Storage::Device : Storage::Heap,
                      nullptr, "");
  return true;
}

std::optional<Value> Vector::run() {
  auto When = [](bool Done, const Value &Result = {}) {
    return Done ? std::optional(Result) : std::nullopt;
  };
  StringRef Name = identifierOf(C.Callee);
  OverloadedOperatorKind Kind = C.Callee->getOverloadedOperator();
  if (isa<CXXConstructorDecl>(C.Callee)) {
    set(Value::pointer(0), {});
    return When(C.Arguments.empty() || assignFrom());
  }
  if (isa<CXXDestructorDecl>(C.Callee))
    return When(destroy());
  if (Kind == OO_Equal || Name == "assign")
    return When(assignFrom(), Self);
  if (Kind == OO_Subscript || Name == "at")
    return returnPointer(H, C, at(C.Arguments[0]));
  if (llvm::is_contained({"data", "begin", "cbegin", "front"}, Name))
    return returnPointer(H, C, data());
  if (Name == "end" || Name == "cend")
    return returnPointer(H, C, at(size()));
  if (Name == "size")
    return size();
  if (Name == "empty")
    return H.apply(Operator::Equal, size(), {}, LongType);
  if (Name == "resize")
    return When(fill(C.Arguments[0], 1, size()));
  if (Name == "reserve") {
    resize(size());
    H.Buffers.forgetSize(data());
    return Value();
  }
  if (Name == "clear" && destroy()) {
    resize({});
    return Value();
  }
  if (Name == "swap") {
    Vector Other(H, C, C.Arguments[0], receiverType(C));
    Value Data = Other.data(), Count = Other.size();
    Other.set(data(), size());
    set(Data, Count);
    return Value();
  }
  if (Name != "back" &&
      !((Name == "push_back" || Name == "emplace_back") && append()))
    return std::nullopt;
  return returnPointer(
      H, C,
      at(H.apply(Operator::Subtract, size(), Value::integer(1), LongType)));
}

} // namespace

HostModel findVector(const LibraryName &F) {
  if (!llvm::is_contained(
          {"vector", "vector_base", "host_vector", "device_vector"}, F.Class))
    return nullptr;
  return [](HostContext &H, Call &C) -> std::optional<Value> {
    QualType Type = receiverType(C);
    if (!C.This || !isVector(Type))
      return std::nullopt;
    if (std::optional<Value> Result = Vector(H, C, *C.This, Type).run())
      return Result;
    // The library's own body, where there is one, has another layout than ours.
    return H.callUnseen(C);
  };
}

} // namespace cudamem
