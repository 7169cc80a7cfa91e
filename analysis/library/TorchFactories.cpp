// The functions that make PyTorch's tensors, from sizes or as copies.

#include "analysis/library/TorchDevices.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {
namespace {

using Result = std::optional<Value>;

/// The index of the first parameter of this class.
std::optional<unsigned> parameterOf(const Call &C, StringRef Class) {
  for (auto [Index, Parameter] : llvm::enumerate(C.Callee->parameters()))
    if (torchClassOf(Parameter->getType()) == Class)
      return Index;
  return std::nullopt;
}

/// Whether the call leaves out the memory format, and so means row by row.
bool asksForRows(const Call &C) {
  return !parameterOf(C, "MemoryFormat") ||
         isa<CXXDefaultArgExpr>(C.Sources.back());
}

Tensor madeBy(const Call &C, std::shared_ptr<TensorShape> Shape) {
  return {.Shape = std::move(Shape),
          .Made = C.Site,
          .Source = C.Site,
          .Maker = plainName(C.Callee)};
}

Tensor copiedBy(const Call &C, const Tensor &From) {
  return {.Shape = From.Shape,
          .Source = C.Site,
          .Maker = plainName(C.Callee),
          .MayBeOriginal = true};
}

void place(Tensor &T, const TorchDevice &On) {
  if (On.Type)
    T.Kind = On.Type == TorchDevice::Cuda ? Storage::Device : Storage::Heap;
  if (On.Type == TorchDevice::Cuda && On.Number)
    T.Gpu = Value::integer(*On.Number);
}

Result give(HostContext &H, Call &C, Tensor Made) {
  H.Torch.put(C.Destination, std::move(Made));
  return C.Destination;
}

Result makeOfSizes(HostContext &H, Call &C) {
  if (!firstTypeArgument(C.Callee->getParamDecl(0)->getType())->isIntegerType())
    return std::nullopt;
  const Value &Sizes = C.Arguments[0];
  Tensor Made = madeBy(
      C, H.Torch.shapeListedAt(H.load(Sizes, H.AST.VoidPtrTy, nullptr),
                               H.load(H.advance(Sizes, PointerType.Bytes),
                                      H.AST.getSizeType(), nullptr)));
  if (asksForRows(C))
    Made.IsContiguous = Value::integer(1);
  // A method takes the device from its own tensor, unless the options name one.
  if (auto Options = parameterOf(C, "TensorOptions"); Options && !C.This)
    place(Made, deviceArgument(H, C, *Options));
  return give(H, C, std::move(Made));
}

Result makeLike(HostContext &H, Call &C) {
  return give(H, C, madeBy(C, H.Torch.at(C.Arguments[0]).Shape));
}

Result makeContiguous(HostContext &H, Call &C) {
  if (!asksForRows(C))
    return std::nullopt;
  Tensor &From = H.Torch.at(*C.This);
  if (Value Dense = H.Torch.isContiguous(From);
      Dense.isConstant() && Dense.Bits) {
    H.Torch.share(C.Destination, *C.This);
    return C.Destination;
  }
  Tensor Made = copiedBy(C, From);
  Made.IsContiguous = Value::integer(1);
  Made.IsCallers = From.IsCallers;
  H.Torch.lend(From);
  return give(H, C, std::move(Made));
}

/// `to`, `cuda` and `cpu`.
Result convert(HostContext &H, Call &C) {
  StringRef Name = identifierOf(C.Callee);
  TorchDevice Target =
      Name == "to"
          ? deviceArgument(H, C, 0)
          : TorchDevice{Name == "cuda" ? TorchDevice::Cuda : TorchDevice::Cpu};
  Tensor &From = H.Torch.at(*C.This);
  if (From.Kind != Storage::Heap || Target.Type != TorchDevice::Cuda) {
    H.Torch.lend(From);
    Tensor Made = copiedBy(C, From);
    // Where a tensor already is, these give it back.
    if (Name != "to" &&
        From.Kind == (Name == "cuda" ? Storage::Device : Storage::Heap))
      Made.Source = nullptr;
    return give(H, C, std::move(Made));
  }
  Tensor Made = madeBy(C, From.Shape);
  place(Made, Target);
  if (!Made.Gpu)
    Made.Gpu = H.Gpus.current();
  H.Torch.upload(Made, From, C.ThisSource);
  return give(H, C, std::move(Made));
}

const ModelRow<HostStep> Copies[] = {
    {"contiguous", 0, makeContiguous},
    {"to cuda cpu", 0, convert},
};

} // namespace

HostModel findTorchFactories(const LibraryName &F) {
  QualType Returned = F.Function->getReturnType();
  if (!isTorchNamespace(F.Namespace) || Returned->isReferenceType() ||
      !isTensor(Returned))
    return nullptr;
  if (HostStep Copy = lookUp(Copies, F); Copy && !F.Class.empty())
    return Copy;
  StringRef Name = F.Name;
  bool IsLike = Name.consume_back("_like");
  Name.consume_front("new_");
  if (!F.Function->getNumParams() ||
      !llvm::is_contained({"empty", "zeros", "ones", "full", "rand", "randn"},
                          Name))
    return nullptr;
  if (IsLike)
    return makeLike;
  return torchClassOf(F.Function->getParamDecl(0)->getType()) == "ArrayRef"
             ? makeOfSizes
             : nullptr;
}

} // namespace cudamem
