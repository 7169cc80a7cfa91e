// The methods of `at::Tensor` that kernels get their arguments from.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

using Result = std::optional<Value>;

Tensor &self(HostContext &H, const Call &C) { return H.Torch.at(*C.This); }

std::optional<int64_t> dimensionOf(const Call &C) {
  return C.Callee->getParamDecl(0)->getType()->isIntegerType() &&
                 C.Arguments[0].isConstant()
             ? std::optional(C.Arguments[0].Bits)
             : std::nullopt;
}

/// Whether the call leaves out the memory format, and so means row by row.
bool asksForRows(const Call &C) {
  return llvm::all_of(C.Sources, llvm::IsaPred<CXXDefaultArgExpr>);
}

/// Whether \p Receiver is the result of \p Maker itself, so nothing else has
/// it.
bool isTemporaryFrom(const Expr *Receiver, const Expr *Maker) {
  return Receiver &&
         Receiver->IgnoreImplicit()->IgnoreParens()->IgnoreImplicit() == Maker;
}

Result returnList(HostContext &H, Call &C, const Value &First) {
  H.store(H.advance(C.Destination, PointerType.Bytes), H.AST.getSizeType(),
          H.Torch.rank(*self(H, C).Shape), nullptr);
  return returnPointer(H, C, First);
}

int64_t bytesPointedTo(HostContext &H, QualType Pointer) {
  return Pointer->isVoidPointerType() ? 0
                                      : H.Types.size(Pointer->getPointeeType());
}

/// Both classes of accessor check the rank, and keep their fields in a base.
Result makeAccessor(HostContext &H, Call &C) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      C.Callee->getReturnType()->getAsCXXRecordDecl());
  if (!Class || !Class->hasDefinition() || Class->getNumBases() != 1)
    return std::nullopt;
  QualType Base = Class->bases_begin()->getType();
  auto Field = [&](StringRef Name) {
    return fieldOf(H, C.Destination, Base, Name);
  };
  auto Data = Field("data_"), Sizes = Field("sizes_"),
       Strides = Field("strides_");
  if (!Data || !Sizes || !Strides)
    return std::nullopt;
  const TemplateArgumentList &Given = Class->getTemplateArgs();
  int64_t Rank = Given[1].getAsIntegral().getExtValue();
  QualType Index = Given[Given.size() - 1].getAsType();
  Tensor &T = self(H, C);
  H.Torch.requireRank(*T.Shape, Rank);
  H.store(*Data, H.AST.VoidPtrTy,
          H.Torch.data(T, H.Types.size(Given[0].getAsType())), nullptr);
  auto Put = [&](const Value &Array, int64_t At, const Value &Number) {
    H.store(H.advance(Array, At * H.Types.size(Index)), Index,
            H.cast(Number, H.AST.LongTy, Index), nullptr);
  };
  for (int64_t At : llvm::seq(Rank)) {
    Put(*Sizes, At, H.Torch.size(*T.Shape, At, C.Site, false));
    Put(*Strides, At, H.Torch.stride(T, At, C.Site));
  }
  return C.Destination;
}

const ModelRow<HostStep> Table[] = {
    {"dim ndimension", 0,
     [](HostContext &H, Call &C) -> Result {
       return H.Torch.rank(*self(H, C).Shape);
     }},
    // No scenario may choose it, as it follows from the type.
    {"element_size itemsize", 0,
     [](HostContext &H, Call &) -> Result {
       return H.symbolic(sizeof(float), FromImprecision);
     }},
    {"numel", 0,
     [](HostContext &H, Call &C) -> Result {
       return H.Torch.count(*self(H, C).Shape, C.Site);
     }},
    {"size", 1,
     [](HostContext &H, Call &C) -> Result {
       std::optional<int64_t> At = dimensionOf(C);
       return At ? H.Torch.size(*self(H, C).Shape, *At, C.Site, true)
                 : H.unknownResult(C);
     }},
    {"stride", 1,
     [](HostContext &H, Call &C) -> Result {
       std::optional<int64_t> At = dimensionOf(C);
       return At ? H.Torch.stride(self(H, C), *At, C.Site) : H.unknownResult(C);
     }},
    {"sizes", 0,
     [](HostContext &H, Call &C) {
       return returnList(H, C, H.Torch.listSizes(self(H, C).Shape, C.Site));
     }},
    {"strides", 0,
     [](HostContext &H, Call &C) {
       return returnList(H, C, H.Torch.listStrides(self(H, C), C.Site));
     }},
    {"is_contiguous", 0,
     [](HostContext &H, Call &C) -> Result {
       return asksForRows(C) ? Result(H.Torch.isContiguous(self(H, C)))
                             : std::nullopt;
     }},

    {"data_ptr mutable_data_ptr const_data_ptr data", 0,
     [](HostContext &H, Call &C) -> Result {
       QualType Pointer = C.Callee->getReturnType();
       if (!Pointer->isPointerType())
         return std::nullopt;
       Tensor &T = self(H, C);
       if (T.Source && isTemporaryFrom(C.ThisSource, T.Source)) {
         T.IsTemporary = true;
         T.Made = T.Source;
       }
       return H.Torch.data(T, bytesPointedTo(H, Pointer));
     }},
    {"packed_accessor packed_accessor32 packed_accessor64 "
     "generic_packed_accessor",
     0, makeAccessor},
};

Result copyTensor(HostContext &H, Call &C) {
  H.Torch.share(*C.This, C.Arguments[0]);
  return C.This;
}

Result destroyTensor(HostContext &H, Call &C) {
  H.Torch.destroy(*C.This);
  return Value();
}

/// torch ends the name of an operation in place with an underscore.
Result changeInPlace(HostContext &H, Call &C) {
  for (auto [Parameter, Argument] :
       llvm::zip(C.Callee->parameters(), C.Arguments))
    if (isTensor(Parameter->getType()) && identifierOf(Parameter) != "src")
      H.Torch.forget(H.Torch.at(Argument));
  if (C.This)
    H.Torch.forget(self(H, C));
  return std::nullopt;
}

} // namespace

bool isTensor(QualType Type) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return llvm::is_contained({"Tensor", "TensorBase"}, identifierOf(Class)) &&
         libraryOf(Class) == "at";
}

HostModel findTorchTensors(const LibraryName &F) {
  bool IsMethod = F.Class == "Tensor" || F.Class == "TensorBase";
  if (F.Namespace != "at" || (!IsMethod && !F.Class.empty()))
    return nullptr;
  if ((F.Name.ends_with("_") &&
       !llvm::is_contained({"zero_", "fill_", "copy_"}, F.Name)) ||
      F.Name.ends_with("_out") || F.Name == "set_data")
    return changeInPlace;
  if (!IsMethod)
    return nullptr;
  if (isa<CXXDestructorDecl>(F.Function))
    return destroyTensor;
  // Assigning to a temporary copies the elements.
  const auto *Method = cast<CXXMethodDecl>(F.Function);
  if ((isa<CXXConstructorDecl>(Method) ||
       (Method->getOverloadedOperator() == OO_Equal &&
        Method->getRefQualifier() != RQ_RValue)) &&
      Method->getNumParams() == 1 &&
      isTensor(Method->getParamDecl(0)->getType()))
    return copyTensor;
  return lookUp(Table, F);
}

} // namespace cudamem
