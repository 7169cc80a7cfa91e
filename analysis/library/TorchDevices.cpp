#include "analysis/library/TorchDevices.h"

#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {
namespace {

using Result = std::optional<Value>;

std::optional<int64_t> numberIn(const Value &Number) {
  return Number.isConstant() && Number.Bits >= 0 ? std::optional(Number.Bits)
                                                 : std::nullopt;
}

TorchDevice deviceOf(const Value &Type, const Value &Number) {
  if (!Type.isConstant() || Type.Bits > TorchDevice::Cuda)
    return {};
  return {TorchDevice::Kind(Type.Bits), numberIn(Number)};
}

TorchDevice deviceAt(HostContext &H, const Value &Address) {
  return deviceOf(H.load(Address, H.AST.SignedCharTy, nullptr),
                  H.load(H.advance(Address, 1), H.AST.SignedCharTy, nullptr));
}

bool isInteger(const Call &C, unsigned Index) {
  return Index < C.Arguments.size() && C.Callee->getParamDecl(Index)
                                           ->getType()
                                           .getNonReferenceType()
                                           ->isIntegerType();
}

Result giveOptions(HostContext &H, Call &C, const TorchDevice &Device) {
  bool Constructs = isa<CXXConstructorDecl>(C.Callee);
  Value Options = Constructs ? *C.This : C.Destination;
  H.forget(Options, H.Types.size(Constructs ? receiverType(C)
                                            : C.Callee->getReturnType()));
  if (Device.Type)
    H.store(Options, H.AST.SignedCharTy, Value::integer(*Device.Type), nullptr);
  if (Device.Number)
    H.store(H.advance(Options, 1), H.AST.SignedCharTy,
            Value::integer(*Device.Number), nullptr);
  return Options;
}

Result chooseDevice(HostContext &H, Call &C) {
  return giveOptions(H, C, deviceArgument(H, C, 0));
}

Result keepDevice(HostContext &H, Call &C) {
  return giveOptions(H, C,
                     C.This && !isa<CXXConstructorDecl>(C.Callee)
                         ? deviceAt(H, *C.This)
                         : TorchDevice{TorchDevice::Unnamed});
}

/// A guard keeps the number of the device that it will go back to.
Result enterGuard(HostContext &H, Call &C) {
  H.noteDeviceGuard();
  H.store(*C.This, H.AST.SignedCharTy, H.Gpus.current(), nullptr);
  if (std::optional<int64_t> Number = isInteger(C, 0)
                                          ? numberIn(scalarArgument(H, C, 0))
                                          : deviceArgument(H, C, 0).Number)
    H.Gpus.select(Value::integer(*Number), C.Site, nullptr);
  else
    H.Gpus.forgetCurrent();
  return C.This;
}

Result leaveGuard(HostContext &H, Call &C) {
  H.Gpus.select(H.load(*C.This, H.AST.SignedCharTy, nullptr), nullptr, nullptr);
  return Value();
}

const ModelRow<HostStep> OfOptions[] = {
    {"device", 1, chooseDevice},
    {"dtype layout requires_grad memory_format", 0, keepDevice},
};

} // namespace

StringRef torchClassOf(QualType Type) {
  Type = Type.getNonReferenceType();
  if (identifierOf(Type->getAsTagDecl()) == "optional")
    Type = firstTypeArgument(Type);
  return identifierOf(Type->getAsTagDecl());
}

TorchDevice deviceArgument(HostContext &H, const Call &C, unsigned First) {
  if (First >= C.Arguments.size())
    return {};
  QualType Type = C.Callee->getParamDecl(First)->getType();
  if (Type.getNonReferenceType()->isEnumeralType())
    return torchClassOf(Type) != "DeviceType"
               ? TorchDevice()
               : deviceOf(scalarArgument(H, C, First),
                          isInteger(C, First + 1)
                              ? scalarArgument(H, C, First + 1)
                              : Value::integer(-1));
  return llvm::is_contained({"Device", "TensorOptions"}, torchClassOf(Type))
             ? deviceAt(H, C.Arguments[First])
             : TorchDevice();
}

HostModel findTorchDevices(const LibraryName &F) {
  if (!isTorchNamespace(F.Namespace))
    return nullptr;
  bool Constructs = isa<CXXConstructorDecl>(F.Function);
  if (llvm::is_contained({"CUDAGuard", "OptionalCUDAGuard", "DeviceGuard",
                          "OptionalDeviceGuard"},
                         F.Class))
    return Constructs                           ? enterGuard
           : isa<CXXDestructorDecl>(F.Function) ? leaveGuard
                                                : nullptr;
  if (F.Name == "current_device" && F.Class.empty())
    return [](HostContext &H, Call &) -> Result { return H.Gpus.ask(); };
  if (Constructs) {
    if (F.Class != "TensorOptions" && F.Class != "Device")
      return nullptr;
    return !F.Function->getNumParams() ||
                   llvm::is_contained(
                       {"ScalarType", "TypeMeta", "Layout"},
                       torchClassOf(F.Function->getParamDecl(0)->getType()))
               ? keepDevice
               : chooseDevice;
  }
  QualType Returned = F.Function->getReturnType();
  return !Returned->isReferenceType() &&
                 torchClassOf(Returned) == "TensorOptions" &&
                 (F.Class.empty() || F.Class == "TensorOptions")
             ? lookUp(OfOptions, F)
             : nullptr;
}

} // namespace cudamem
