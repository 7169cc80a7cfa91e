// The runtime's calls that choose, query and connect devices.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

struct Property {
  llvm::StringLiteral Field, Attribute;
  int64_t StandIn;
  OriginSet Origins = 0;
};

/// Those of an H100, so that launch shapes worked out from them are plausible.
constexpr Property Properties[] = {
    {"major", "ComputeCapabilityMajor", 9},
    {"minor", "ComputeCapabilityMinor", 0},
    {"multiProcessorCount", "MultiProcessorCount", 132},
    {"maxThreadsPerBlock", "MaxThreadsPerBlock", 1024},
    {"maxThreadsPerMultiProcessor", "MaxThreadsPerMultiProcessor", 2048},
    {"sharedMemPerBlock", "MaxSharedMemoryPerBlock", 49152},
    {"sharedMemPerBlockOptin", "MaxSharedMemoryPerBlockOptin", 232448,
     FromBlockMaximum},
    {"sharedMemPerMultiprocessor", "MaxSharedMemoryPerMultiprocessor", 233472,
     FromMultiprocessorTotal},
    {"totalGlobalMem", "", int64_t(80) << 30},
    {"computeMode", "ComputeMode", 0},
    {"warpSize", "WarpSize", WarpSize},
};

Value propertyValue(HostThread &H, const Property &P) {
  bool IsUniversal = P.Field == "warpSize" || P.Field == "maxThreadsPerBlock" ||
                     P.Field == "sharedMemPerBlock";
  return IsUniversal ? Value::integer(P.StandIn)
                     : H.symbolic(P.StandIn, FromDeviceQuery | P.Origins);
}

std::optional<Value> getProperties(HostThread &H, Call &C) {
  QualType Type = C.Callee->getParamDecl(0)->getType()->getPointeeType();
  H.forget(C.Arguments[0], H.Types.size(Type));
  for (const FieldDecl *Field : Type->getAsRecordDecl()->fields())
    for (const Property &P : Properties)
      if (P.Field == identifierOf(Field))
        H.store(H.advance(C.Arguments[0], H.Types.offset(Field)),
                Field->getType(), propertyValue(H, P), nullptr);
  return success();
}

/// The name of the enumerator that argument \p Index holds, or "".
StringRef enumeratorOf(const Call &C, unsigned Index) {
  const EnumDecl *Enum =
      C.Callee->getParamDecl(Index)->getType()->getAsEnumDecl();
  if (Enum && C.Arguments[Index].isConstant())
    for (const EnumConstantDecl *Constant : Enum->enumerators())
      if (Constant->getInitVal() == C.Arguments[Index].Bits)
        return Constant->getName();
  return "";
}

std::optional<Value> getAttribute(HostThread &H, Call &C) {
  StringRef Name = enumeratorOf(C, 1);
  Name.consume_front("cudaDevAttr");
  const Property *Known = llvm::find_if(Properties, [&](const Property &P) {
    return !Name.empty() && P.Attribute == Name;
  });
  giveBack(H, C, 0,
           Known == std::end(Properties) ? H.symbolic(1, FromDeviceQuery)
                                         : propertyValue(H, *Known),
           H.AST.IntTy);
  return success();
}

std::optional<Value> setFunctionAttribute(HostThread &H, Call &C) {
  StringRef Name = enumeratorOf(C, 1);
  if (Name.contains_insensitive("dynamic") || Name.empty())
    H.Cuda.optIn(C.Arguments[0], Name.empty() ? H.symbolic(0) : C.Arguments[2],
                 C.Site);
  return success();
}

template <bool Allowed>
std::optional<Value> setPeerAccess(HostThread &H, Call &C) {
  H.Cuda.grantAccess(Grant::Peer, H.Cuda.currentDevice(), C.Arguments[0],
                     Allowed, C.Site);
  return success();
}

/// The number in the `location` of an access or pool descriptor.
Value locationIn(HostThread &H, const Call &C, unsigned Index,
                 int64_t Element) {
  QualType Type = C.Callee->getParamDecl(Index)->getType()->getPointeeType();
  std::optional<Value> Location =
      fieldOf(H, H.advance(C.Arguments[Index], Element * H.Types.size(Type)),
              Type, "location");
  return Location
             ? H.load(H.advance(*Location, IntType.Bytes), H.AST.IntTy, nullptr)
             : H.symbolic(0, FromImprecision);
}

std::optional<Value> setPoolAccess(HostThread &H, Call &C) {
  const Value &Count = C.Arguments[2];
  bool IsListed = Count.isConstant() && Count.Bits <= 16;
  for (int64_t Index = 0; Index < (IsListed ? Count.Bits : 1); ++Index)
    H.Cuda.grantAccess(Grant::Pool,
                       IsListed ? locationIn(H, C, 1, Index)
                                : H.symbolic(0, FromImprecision),
                       H.Cuda.deviceOfHandle(C.Arguments[0]), true, C.Site);
  return success();
}

Value giveHandle(HostThread &H, Call &C, std::optional<Value> Device = {}) {
  giveBack(H, C, 0, H.Cuda.newHandle(C.Site, std::move(Device)),
           H.AST.VoidPtrTy);
  return success();
}

const ModelRow<HostStep> Table[] = {
    {"cudaSetDevice", 1,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       H.Cuda.setDevice(C.Arguments[0], C.Site,
                        C.Sources.empty() ? nullptr : C.Sources[0]);
       return success();
     }},
    {"cudaGetDevice", 1,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       giveBack(H, C, 0, H.Cuda.currentDevice(), H.AST.IntTy);
       return success();
     }},
    {"cudaGetDeviceCount cuDeviceGetCount", 1,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       giveBack(H, C, 0, H.symbolic(2, FromDeviceCount), H.AST.IntTy);
       return success();
     }},
    {"cudaGetDeviceProperties", 2, getProperties},
    {"cudaDeviceGetAttribute", 3, getAttribute},
    {"cudaFuncSetAttribute cuFuncSetAttribute", 3, setFunctionAttribute},
    {"cudaDeviceEnablePeerAccess", 1, setPeerAccess<true>},
    {"cudaDeviceDisablePeerAccess", 1, setPeerAccess<false>},
    {"cudaDeviceCanAccessPeer", 3,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       H.Cuda.askAccess(C.Site);
       giveBack(H, C, 0, H.symbolic(1), H.AST.IntTy);
       return success();
     }},
    {"cudaDeviceReset cudaThreadExit", 0,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       H.Cuda.resetDevice(C.Site);
       return success();
     }},
    {"cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority",
     1,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       return giveHandle(H, C);
     }},
    {"cudaDeviceGetDefaultMemPool cudaDeviceGetMemPool", 2,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       return giveHandle(H, C, C.Arguments[1]);
     }},
    {"cudaMemPoolCreate", 2,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       return giveHandle(H, C, locationIn(H, C, 1, 0));
     }},
    {"cudaMemPoolSetAccess", 3, setPoolAccess},
    // The driver's contexts, and libraries that connect devices by themselves.
    {"cuCtxCreate cuCtxSetCurrent cuCtxPushCurrent cuCtxPopCurrent "
     "cuCtxEnablePeerAccess cuMemPoolSetAccess cudaIpcOpenMemHandle "
     "ncclCommInitAll ncclCommInitRank cublasXtDeviceSelect cufftXtSetGPUs",
     0,
     [](HostThread &H, Call &) -> std::optional<Value> {
       H.SeesEverything = false;
       H.Cuda.forgetDevice();
       return std::nullopt;
     }},
};

} // namespace

HostModel findCudaDevices(const LibraryName &F) {
  return F.Namespace.empty() ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
