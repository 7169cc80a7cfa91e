// How models take their arguments and give their results.

#include "analysis/library/Models.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {

void giveBack(HostContext &H, const Call &C, unsigned Index,
              const Value &Result, QualType Type) {
  const Expr *Target = nullptr;
  if (Index < C.Sources.size())
    if (const auto *Address =
            dyn_cast<UnaryOperator>(C.Sources[Index]->IgnoreParenCasts()))
      Target = Address->getSubExpr()->IgnoreParens();
  H.store(C.Arguments[Index], Type, Result, Target);
}

Value giveMemory(HostContext &H, const Call &C, Storage Kind,
                 const Value &Bytes, std::optional<Value> Device) {
  Value Pointer = H.Buffers.allocate(Kind, Bytes, C.Site,
                                     identifierOf(C.Callee), std::move(Device));
  QualType Held = C.Callee->getParamDecl(0)->getType()->getPointeeType();
  giveBack(H, C, 0, H.cast(Pointer, H.AST.VoidPtrTy, Held), Held);
  return Pointer;
}

Value scalarArgument(Machine &On, const Call &C, unsigned Index) {
  QualType Type = C.Callee->getParamDecl(Index)->getType();
  const Expr *Source = Index < C.Sources.size() ? C.Sources[Index] : nullptr;
  return Type->isReferenceType()
             ? On.load(C.Arguments[Index], Type.getNonReferenceType(), Source)
             : C.Arguments[Index];
}

std::optional<Value> fieldOf(Machine &On, const Value &Base, QualType Record,
                             StringRef Name) {
  if (Record->isPointerType() || Record->isReferenceType())
    Record = Record->getPointeeType();
  if (const RecordDecl *Class = Record->getAsRecordDecl())
    for (const FieldDecl *Field : Class->fields())
      if (identifierOf(Field) == Name)
        return On.advance(Base, On.Types.offset(Field));
  return std::nullopt;
}

QualType firstTypeArgument(QualType Class) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Class->getAsCXXRecordDecl());
  if (!Instance || !Instance->getTemplateArgs().size() ||
      Instance->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  return Instance->getTemplateArgs()[0].getAsType();
}

QualType receiverType(const Call &C) {
  if (!C.ThisSource)
    return C.Callee->getASTContext().getCanonicalTagType(
        cast<CXXMethodDecl>(C.Callee)->getParent());
  QualType Type = C.ThisSource->IgnoreParenImpCasts()->getType();
  return Type->isPointerType() ? Type->getPointeeType() : Type;
}

Value returnPointer(HostContext &H, const Call &C, const Value &Pointer) {
  if (!Layout::isAggregate(C.Callee->getReturnType()))
    return Pointer;
  H.store(C.Destination, H.AST.VoidPtrTy, Pointer, nullptr);
  return C.Destination;
}

Value bytesOf(HostContext &H, const Value &Count, QualType Element) {
  return H.apply(Operator::Multiply, Count,
                 Value::integer(H.Types.size(Element)), LongType);
}

} // namespace cudamem
