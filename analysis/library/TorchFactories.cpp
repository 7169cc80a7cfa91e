// The functions that make PyTorch's tensors, and the options that say where. A
// `Device` and a `TensorOptions` both begin with the byte of their device's
// type, which is all that we keep of them.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

using Result = std::optional<Value>;

/// As in `c10::DeviceType`.
constexpr int64_t Cpu = 0, Cuda = 1;

StringRef classOf(QualType Type) {
  Type = Type.getNonReferenceType();
  if (identifierOf(Type->getAsTagDecl()) == "optional")
    Type = firstTypeArgument(Type);
  return identifierOf(Type->getAsTagDecl());
}

/// The type of device that the first argument names, if it is one that can.
Result deviceArgument(HostContext &H, const Call &C) {
  if (C.Arguments.empty())
    return std::nullopt;
  QualType Type = C.Callee->getParamDecl(0)->getType();
  if (!llvm::is_contained({"DeviceType", "Device", "TensorOptions"},
                          classOf(Type)))
    return std::nullopt;
  return Type->isEnumeralType()
             ? C.Arguments[0]
             : H.load(C.Arguments[0], H.AST.SignedCharTy, nullptr);
}

Result giveOptions(HostContext &H, Call &C, const Result &Device) {
  bool Constructs = isa<CXXConstructorDecl>(C.Callee);
  Value Options = Constructs ? *C.This : C.Destination;
  H.forget(Options, H.Types.size(Constructs ? receiverType(C)
                                            : C.Callee->getReturnType()));
  if (Device)
    H.store(Options, H.AST.SignedCharTy, *Device, nullptr);
  return Options;
}

Result chooseDevice(HostContext &H, Call &C) {
  return giveOptions(H, C, deviceArgument(H, C));
}

Result keepDevice(HostContext &H, Call &C) {
  return giveOptions(H, C,
                     C.This && !isa<CXXConstructorDecl>(C.Callee)
                         ? H.load(*C.This, H.AST.SignedCharTy, nullptr)
                         : Value::integer(Cpu));
}

/// The argument of the first parameter of this class.
Result argumentOf(const Call &C, StringRef Class) {
  for (auto [Parameter, Argument] :
       llvm::zip(C.Callee->parameters(), C.Arguments))
    if (classOf(Parameter->getType()) == Class)
      return Argument;
  return std::nullopt;
}

Tensor madeBy(const Call &C, std::shared_ptr<TensorShape> Shape) {
  return {
      .Shape = std::move(Shape), .Made = C.Site, .Maker = plainName(C.Callee)};
}

Result makeOfSizes(HostContext &H, Call &C) {
  Result Sizes = argumentOf(C, "ArrayRef");
  if (!Sizes ||
      !firstTypeArgument(C.Callee->getParamDecl(0)->getType())->isIntegerType())
    return std::nullopt;
  Tensor Made = madeBy(
      C, H.Torch.shapeListedAt(H.load(*Sizes, H.AST.VoidPtrTy, nullptr),
                               H.load(H.advance(*Sizes, PointerType.Bytes),
                                      H.AST.getSizeType(), nullptr)));
  if (!argumentOf(C, "MemoryFormat") ||
      isa<CXXDefaultArgExpr>(C.Sources.back()))
    Made.IsContiguous = Value::integer(1);
  // A method takes the device from its own tensor, unless the options name one.
  if (Result Options = argumentOf(C, "TensorOptions"); Options && !C.This)
    if (Value Device = H.load(*Options, H.AST.SignedCharTy, nullptr);
        Device.isConstant() && (Device.Bits == Cpu || Device.Bits == Cuda))
      Made.Kind = Device.Bits == Cpu ? Storage::Heap : Storage::Device;
  H.Torch.put(C.Destination, std::move(Made));
  return C.Destination;
}

Result makeLike(HostContext &H, Call &C) {
  H.Torch.put(C.Destination, madeBy(C, H.Torch.at(C.Arguments[0]).Shape));
  return C.Destination;
}

const ModelRow<HostStep> Table[] = {
    {"device", 1, chooseDevice},
    {"dtype layout requires_grad memory_format", 0, keepDevice},
};

} // namespace

HostModel findTorchFactories(const LibraryName &F) {
  if (!isTorchNamespace(F.Namespace))
    return nullptr;
  StringRef First = F.Function->getNumParams()
                        ? classOf(F.Function->getParamDecl(0)->getType())
                        : "";
  if (isa<CXXConstructorDecl>(F.Function)) {
    if (F.Class != "TensorOptions" && F.Class != "Device")
      return nullptr;
    return !F.Function->getNumParams() ||
                   llvm::is_contained({"ScalarType", "TypeMeta", "Layout"},
                                      First)
               ? keepDevice
               : chooseDevice;
  }
  QualType Returned = F.Function->getReturnType();
  if (Returned->isReferenceType())
    return nullptr;
  if (classOf(Returned) == "TensorOptions")
    return F.Class.empty() || F.Class == "TensorOptions" ? lookUp(Table, F)
                                                         : nullptr;
  StringRef Name = F.Name;
  bool IsLike = Name.consume_back("_like");
  Name.consume_front("new_");
  if (!isTensor(Returned) ||
      !llvm::is_contained({"empty", "zeros", "ones", "full", "rand", "randn"},
                          Name))
    return nullptr;
  return IsLike ? makeLike : First == "ArrayRef" ? makeOfSizes : nullptr;
}

} // namespace cudamem
