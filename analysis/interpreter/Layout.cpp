#include "analysis/interpreter/Layout.h"

#include "analysis/facts/Budgets.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cudamem {
namespace {

bool hasLayout(const RecordDecl *Record) {
  const RecordDecl *Definition = Record ? Record->getDefinition() : nullptr;
  return Definition && Definition->isCompleteDefinition() &&
         !Definition->isInvalidDecl() && !Definition->isDependentType();
}

/// A class is laid out by the AST that has it.
const ASTContext &ownerOf(QualType T, const ASTContext *Default) {
  const TagDecl *Tag = T->getBaseElementTypeUnsafe()->getAsTagDecl();
  return Tag ? Tag->getASTContext() : *Default;
}

bool hasLayout(QualType T) {
  if (T->isDependentType() || T->containsErrors() || T->isUndeducedType() ||
      T->isPlaceholderType() || T->isIncompleteType() || T->isFunctionType() ||
      !T->isConstantSizeType())
    return false;
  const RecordDecl *Record = T->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return !Record || hasLayout(Record);
}

} // namespace

ScalarType Layout::scalar(QualType T) {
  const Type *Canonical = T.getCanonicalType().getTypePtr();
  if (isa<clang::PointerType, ReferenceType>(Canonical))
    return PointerType;
  if (Canonical == AST.IntTy.getTypePtr())
    return IntType;
  auto [Entry, IsNew] = Scalars.try_emplace(Canonical);
  if (!IsNew)
    return Entry->second;
  uint8_t Bytes = std::clamp<int64_t>(size(T), 1, 128);
  ScalarType Result{ValueKind::Integer, uint8_t(std::min(Bytes * 8, 64)),
                    T->isSignedIntegerOrEnumerationType(), Bytes};
  if (T->isBooleanType())
    Result = BoolType;
  else if (T->isNullPtrType() || T->isMemberFunctionPointerType())
    Result = PointerType;
  else if (T->isRealFloatingType())
    Result.Kind = ValueKind::Real;
  return Entry->second = Result;
}

int64_t Layout::size(QualType T) {
  auto [Entry, IsNew] = Sizes.try_emplace(T.getCanonicalType().getTypePtr());
  if (IsNew && hasLayout(T))
    Entry->second = ownerOf(T, &AST).getTypeSizeInChars(T).getQuantity();
  return Entry->second;
}

int64_t Layout::alignment(QualType T) {
  return size(T) ? ownerOf(T, &AST).getTypeAlignInChars(T).getQuantity() : 1;
}

int64_t Layout::offset(const FieldDecl *Field) const {
  if (!hasLayout(Field->getParent()))
    return 0;
  return Field->getASTContext()
             .getASTRecordLayout(Field->getParent())
             .getFieldOffset(Field->getFieldIndex()) /
         8;
}

int64_t Layout::offset(const CXXRecordDecl *Derived,
                       const CXXBaseSpecifier &Base) const {
  const CXXRecordDecl *Record = Base.getType()->getAsCXXRecordDecl();
  if (!hasLayout(Derived) || !hasLayout(Record))
    return 0;
  const ASTRecordLayout &Laid =
      Derived->getASTContext().getASTRecordLayout(Derived);
  return (Base.isVirtual() ? Laid.getVBaseClassOffset(Record)
                           : Laid.getBaseClassOffset(Record))
      .getQuantity();
}

void Layout::collect(QualType T, int64_t Offset, const FieldDecl *Field,
                     std::vector<Member> &Out) {
  if (Out.size() >= budget::MaxMembers || !size(T))
    return;
  if (const ConstantArrayType *Array = AST.getAsConstantArrayType(T)) {
    QualType Element = Array->getElementType();
    if (Array->getZExtSize() <= budget::MaxListedElements)
      for (uint64_t Index = 0; Index < Array->getZExtSize(); ++Index)
        collect(Element, Offset + Index * size(Element), Field, Out);
    return;
  }
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  if (!Record)
    return Out.push_back({Offset, T, Field});
  for (const CXXBaseSpecifier &Base : Record->bases())
    collect(Base.getType(), Offset + offset(Record, Base), Field, Out);
  for (const FieldDecl *Inner : Record->fields()) {
    if (!Inner->isBitField())
      collect(Inner->getType(), Offset + offset(Inner), Inner, Out);
    if (Record->isUnion())
      break;
  }
}

llvm::ArrayRef<Member> Layout::members(QualType T) {
  auto [Entry, IsNew] = Members.try_emplace(T.getCanonicalType().getTypePtr());
  if (IsNew)
    collect(T, 0, nullptr, Entry->second);
  return Entry->second;
}

} // namespace cudamem
