// `std::unique_ptr` and `std::shared_ptr`, kept as a pointer in their first
// word.

#include "analysis/library/Models.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {
namespace {

bool isSmartPointer(QualType Type) {
  StringRef Name = identifierOf(Type->getAsCXXRecordDecl());
  return Name == "unique_ptr" || Name == "shared_ptr";
}

/// Null for a `shared_ptr`, and for a deleter that is no class.
const CXXRecordDecl *deleterOf(QualType Type) {
  const auto *Instance =
      cast<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl());
  return Instance->getName() == "unique_ptr"
             ? Instance->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl()
             : nullptr;
}

bool deletesPlainly(QualType Type) {
  return identifierOf(deleterOf(Type)) == "default_delete";
}

/// Null unless \p Deleter holds nothing, so that any address will do for it.
const FunctionDecl *statelessCallOf(const CXXRecordDecl *Deleter) {
  if (!Deleter || !Deleter->hasDefinition() || !Deleter->isEmpty())
    return nullptr;
  for (const CXXMethodDecl *Method : Deleter->methods())
    if (Method->getOverloadedOperator() == OO_Call &&
        Method->getNumParams() == 1 &&
        Method->getParamDecl(0)->getType()->isPointerType() &&
        Method->hasBody())
      return Method;
  return nullptr;
}

/// Whether `reset` runs the deleter of such a smart pointer.
bool hasKnownEnd(QualType Type) {
  return deletesPlainly(Type) || statelessCallOf(deleterOf(Type));
}

void allowForDestructor(HostContext &H, QualType Type) {
  const CXXRecordDecl *Owned = firstTypeArgument(Type)->getAsCXXRecordDecl();
  if (Owned && Owned->hasDefinition())
    H.mayRunLater(Owned->getDestructor());
}

/// For one that is given as the second argument.
void allowForDeleter(HostContext &H, const Call &C) {
  if (C.Sources.size() < 2)
    return;
  QualType Given = C.Sources[1]->getType();
  H.escape(C.Arguments[1]);
  H.mayRunLater(H.functionAt(Given->isPointerType() && C.Sources[1]->isGLValue()
                                 ? H.load(C.Arguments[1], Given, nullptr)
                                 : C.Arguments[1]));
  if (const CXXRecordDecl *Deleter = Given->getAsCXXRecordDecl())
    for (const CXXMethodDecl *Method : Deleter->methods())
      H.mayRunLater(Method);
}

/// Gives up the pointer at \p Holder and takes \p New.
void reset(HostContext &H, Call &C, QualType Type, const Value &New) {
  Value Old = H.load(*C.This, H.AST.VoidPtrTy, nullptr);
  H.store(*C.This, H.AST.VoidPtrTy, New, nullptr);
  if (!H.objectAt(Old))
    return;
  QualType Owned = firstTypeArgument(Type);
  const CXXRecordDecl *Class = Owned->getAsCXXRecordDecl();
  bool DeletesPlainly = deletesPlainly(Type);
  Call Deletion{
      C.Site, statelessCallOf(deleterOf(Type)), C.This, nullptr, {Old}};
  if (!DeletesPlainly && Deletion.Callee) {
    H.invoke(Deletion);
    return;
  }
  // We count no owners and keep no deleters: it may or may not live on.
  if (!DeletesPlainly ||
      (Class && (!Class->hasDefinition() || Class->isPolymorphic()))) {
    H.escape(Old);
    return H.readEscaped();
  }
  H.destroy(Old, Owned, C.Site);
  H.Buffers.release(Old, Storage::Heap, nullptr, "");
}

/// The pointer that the first argument gives, taking it from one that is moved.
std::optional<Value> take(HostContext &H, const Call &C) {
  if (C.Arguments.empty())
    return Value::pointer(0);
  QualType Declared = C.Callee->getParamDecl(0)->getType();
  if (!isSmartPointer(Declared.getNonReferenceType()))
    return Declared->isPointerType() || Declared->isNullPtrType()
               ? std::optional(C.Arguments[0])
               : std::nullopt;
  if (C.Arguments.size() > 1)
    return std::nullopt;
  Value Held = H.load(C.Arguments[0], H.AST.VoidPtrTy, nullptr);
  if (Declared->isRValueReferenceType())
    H.store(C.Arguments[0], H.AST.VoidPtrTy, Value::pointer(0), nullptr);
  return Held;
}

std::optional<Value> method(HostContext &H, Call &C) {
  QualType Type = receiverType(C);
  if (!C.This || !isSmartPointer(Type))
    return std::nullopt;
  StringRef Name = identifierOf(C.Callee);
  OverloadedOperatorKind Kind = C.Callee->getOverloadedOperator();
  bool Constructs = isa<CXXConstructorDecl>(C.Callee);
  if (Constructs || isa<CXXDestructorDecl>(C.Callee) || Kind == OO_Equal ||
      Name == "reset") {
    std::optional<Value> New = take(H, C);
    if (!New)
      return H.callUnseen(C);
    if (!C.Arguments.empty() && !hasKnownEnd(Type)) {
      allowForDestructor(H, Type);
      allowForDeleter(H, C);
    }
    if (Constructs)
      H.store(*C.This, H.AST.VoidPtrTy, *New, nullptr);
    else
      reset(H, C, Type, *New);
    return C.This;
  }
  Value Held = H.load(*C.This, H.AST.VoidPtrTy, nullptr);
  if (Name == "release")
    H.store(*C.This, H.AST.VoidPtrTy, Value::pointer(0), nullptr);
  if (Name == "get" || Name == "release" || Kind == OO_Arrow || Kind == OO_Star)
    return Held;
  if (Kind == OO_Subscript)
    return H.advance(
        Held, C.Arguments[0],
        H.Types.size(C.Callee->getReturnType().getNonReferenceType()));
  if (isa<CXXConversionDecl>(C.Callee))
    return H.truthOf(Held, PointerType);
  return H.callUnseen(C);
}

bool hasOwnNew(const CXXRecordDecl *Class) {
  auto IsPlain = [](const CXXRecordDecl *Part) {
    return llvm::none_of(Part->methods(), [](const CXXMethodDecl *Method) {
      return Method->getDeclName().isAnyOperatorNew();
    });
  };
  return !IsPlain(Class) || !Class->forallBases(IsPlain);
}

std::optional<Value> make(HostContext &H, Call &C) {
  QualType Made = firstTypeArgument(C.Callee->getReturnType());
  if (Made.isNull())
    return std::nullopt;
  QualType Element = H.AST.getBaseElementType(Made);
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  bool IsArray = Made->isIncompleteArrayType();
  bool IsZeroed = C.Arguments.size() == IsArray &&
                  (!Class || (Class->hasDefinition() &&
                              Class->hasTrivialDefaultConstructor()));
  // The front end keeps the body of `make_unique`, which picks the constructor
  // and the `operator new`.
  if (C.Callee->hasBody() ? !IsZeroed || (Class && hasOwnNew(Class))
                          : !IsZeroed && IsArray)
    return std::nullopt;
  if (QualType Holder = C.Callee->getReturnType(); !hasKnownEnd(Holder))
    allowForDestructor(H, Holder);
  Value Bytes = IsArray ? bytesOf(H, C.Arguments[0], Element)
                        : Value::integer(H.Types.size(Made));
  Value Pointer =
      H.Buffers.allocate(H.Buffers.storageOfNew(), Bytes, C.Site, "new");
  if (IsZeroed)
    H.fill(Pointer, Bytes, C.Site, Side::Host, true);
  else if (!constructAt(H, C, Pointer, Made))
    return std::nullopt;
  return returnPointer(H, C, Pointer);
}

} // namespace

HostModel findSmartPointer(const LibraryName &F) {
  if (F.Namespace != "std")
    return nullptr;
  if (F.Name == "make_unique" || F.Name == "make_shared")
    return make;
  if (F.Class == "unique_ptr" || F.Class.ltrim('_').starts_with("shared_ptr"))
    return method;
  return nullptr;
}

} // namespace cudamem
