// `std::map` and `std::unordered_map`, as far as they are indexed. We keep a
// pointer to a table in the first word, and a key's hash gives its place there.

#include "analysis/library/Models.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cudamem {

namespace {

/// With larger values, 32 bits of hash would lead out of the table.
constexpr int64_t MaxValueBytes = 1024;

/// Null unless a new value is all zeros.
QualType valueTypeOf(HostContext &H, QualType Map) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Map->getAsCXXRecordDecl());
  if (!Class || Class->getTemplateArgs().size() < 2)
    return {};
  QualType Held = Class->getTemplateArgs()[1].getAsType();
  bool IsPlain = !Held->isIncompleteType() && Held.isTrivialType(H.AST) &&
                 H.Types.size(Held) <= MaxValueBytes;
  // An order of the user's may take two keys for one.
  bool HasUsualOrder =
      llvm::all_of(Class->getTemplateArgs().asArray().drop_front(2),
                   [](const TemplateArgument &Helper) {
                     const CXXRecordDecl *Functor =
                         Helper.getAsType()->getAsCXXRecordDecl();
                     return Functor && libraryOf(Functor) == "std";
                   });
  return IsPlain && HasUsualOrder ? Held : QualType();
}

/// Equal for equal keys. Absent when the key is not known.
std::optional<std::string> spellKey(HostContext &H, const Call &C) {
  if (firstTypeArgument(receiverType(C))->isIntegralOrEnumerationType()) {
    Value Key = scalarArgument(H, C, 0);
    return Key.isConstant() ? std::optional(std::to_string(Key.Bits))
                            : std::nullopt;
  }
  const auto *Made =
      C.Sources.empty()
          ? nullptr
          : dyn_cast<CXXConstructExpr>(C.Sources[0]->IgnoreImplicit());
  if (!Made || !Made->getNumArgs() ||
      identifierOf(Made->getConstructor()->getParent()) != "basic_string" ||
      !llvm::all_of(llvm::drop_begin(Made->arguments()),
                    llvm::IsaPred<CXXDefaultArgExpr>))
    return std::nullopt;
  const auto *Text =
      dyn_cast<StringLiteral>(Made->getArg(0)->IgnoreParenImpCasts());
  return Text && !Text->containsNonAsciiOrNull()
             ? std::optional(Text->getBytes().str())
             : std::nullopt;
}

std::optional<Value> run(HostContext &H, Call &C, QualType Held) {
  if (isa<CXXConstructorDecl>(C.Callee) && C.Arguments.empty()) {
    Value Bytes = Value::integer(MaxValueBytes << 32);
    Value Table = H.Buffers.allocate(Storage::Heap, Bytes, C.Site, "std::map");
    H.fill(Table, Bytes, nullptr, Side::Host, true);
    H.store(*C.This, H.AST.VoidPtrTy, Table, nullptr);
    return Value();
  }
  if (isa<CXXConstructorDecl>(C.Callee))
    return std::nullopt;
  Value Table = H.load(*C.This, H.AST.VoidPtrTy, nullptr);
  const Allocated *Made = H.Buffers.find(H.soleObject(Table));
  if (!Made || Made->Allocator != "std::map")
    return std::nullopt;
  StringRef Name = identifierOf(C.Callee);
  if (isa<CXXDestructorDecl>(C.Callee)) {
    H.Buffers.release(Table, Storage::Heap, nullptr, "");
    return Value();
  }
  if (llvm::is_contained({"size", "empty", "count", "contains"}, Name))
    return H.unknownResult(C);
  if (C.Callee->getOverloadedOperator() != OO_Subscript && Name != "at")
    return std::nullopt;
  std::optional<std::string> Key = spellKey(H, C);
  Value Index = Key ? Value::integer(uint32_t(llvm::xxh3_64bits(*Key)))
                    : H.symbolic(0, FromImprecision);
  return H.advance(Table, Index, H.Types.size(Held));
}

} // namespace

HostModel findMap(const LibraryName &F) {
  if (F.Namespace != "std" || (F.Class != "map" && F.Class != "unordered_map"))
    return nullptr;
  return [](HostContext &H, Call &C) -> std::optional<Value> {
    QualType Held = C.This ? valueTypeOf(H, receiverType(C)) : QualType();
    if (Held.isNull())
      return std::nullopt;
    std::optional<Value> Result = run(H, C, Held);
    // The library's own body, where there is one, has another layout than ours.
    return Result ? *Result : H.callUnseen(C);
  };
}

} // namespace cudamem
