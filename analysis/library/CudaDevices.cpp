// The runtime's calls that choose, query and connect devices.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

struct Property {
  llvm::StringLiteral Field, Attribute;
  int64_t StandIn;
  OriginSet Origins = 0;
  bool SizesLaunches = false;
};

constexpr int64_t UsualMemory = int64_t(80) << 30;

/// Those of an H100, so that launch shapes worked out from them are plausible.
constexpr Property Properties[] = {
    {"major", "ComputeCapabilityMajor", 9},
    {"minor", "ComputeCapabilityMinor", 0},
    {"multiProcessorCount", "MultiProcessorCount", 132, 0, true},
    {"maxThreadsPerBlock", "MaxThreadsPerBlock", 1024},
    {"maxThreadsPerMultiProcessor", "MaxThreadsPerMultiProcessor", 2048, 0,
     true},
    {"sharedMemPerBlock", "MaxSharedMemoryPerBlock", 49152},
    {"sharedMemPerBlockOptin", "MaxSharedMemoryPerBlockOptin", 232448,
     FromBlockMaximum},
    {"sharedMemPerMultiprocessor", "MaxSharedMemoryPerMultiprocessor", 233472,
     FromMultiprocessorTotal},
    {"totalGlobalMem", "", UsualMemory, 0, true},
    {"computeMode", "ComputeMode", 0},
    {"warpSize", "WarpSize", WarpSize},
};

Value propertyValue(HostContext &H, const Property &P) {
  bool IsUniversal = P.Field == "warpSize" || P.Field == "maxThreadsPerBlock" ||
                     P.Field == "sharedMemPerBlock";
  return IsUniversal       ? Value::integer(P.StandIn)
         : P.SizesLaunches ? H.machineProperty(&P, P.StandIn, FromDeviceQuery)
                           : H.symbolic(P.StandIn, FromDeviceQuery | P.Origins);
}

std::optional<Value> getProperties(HostContext &H, Call &C) {
  QualType Type = C.Callee->getParamDecl(0)->getType()->getPointeeType();
  H.forget(C.Arguments[0], H.Types.size(Type));
  for (const FieldDecl *Field : Type->getAsRecordDecl()->fields()) {
    if (!Field->getType()->isIntegerType())
      continue;
    const Property *Known = llvm::find_if(Properties, [&](const Property &P) {
      return P.Field == identifierOf(Field);
    });
    H.store(H.advance(C.Arguments[0], H.Types.offset(Field)), Field->getType(),
            Known == std::end(Properties)
                ? H.symbolic(TypicalSize, FromDeviceQuery)
                : propertyValue(H, *Known),
            nullptr);
  }
  return H.success();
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

std::optional<Value> getAttribute(HostContext &H, Call &C) {
  StringRef Name = enumeratorOf(C, 1);
  Name.consume_front("cudaDevAttr");
  const Property *Known = llvm::find_if(Properties, [&](const Property &P) {
    return !Name.empty() && P.Attribute == Name;
  });
  giveBack(H, C, 0,
           Known == std::end(Properties) ? H.symbolic(1, FromDeviceQuery)
                                         : propertyValue(H, *Known),
           H.AST.IntTy);
  return H.success();
}

/// A fourth argument is the device, for a kernel's handle.
template <unsigned Kernel, unsigned Attribute>
std::optional<Value> setFunctionAttribute(HostContext &H, Call &C) {
  StringRef Name = enumeratorOf(C, Attribute);
  if (Name == "cudaFuncAttributeMaxDynamicSharedMemorySize" ||
      Name == "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES" || Name.empty())
    H.SharedLimits.optIn(
        C.Arguments[Kernel],
        Name.empty() ? H.symbolic(0) : C.Arguments[Attribute + 1], C.Site,
        C.Arguments.size() > 3 ? std::optional(C.Arguments[3]) : std::nullopt);
  return H.success();
}

template <bool Allowed>
std::optional<Value> setPeerAccess(HostContext &H, Call &C) {
  H.Peers.grant(Grant::Peer, H.Gpus.current(), C.Arguments[0], Allowed, C.Site);
  return H.success();
}

std::optional<Value> setDevice(HostContext &H, Call &C) {
  const Expr *Written = C.Sources.empty() ? nullptr : C.Sources[0];
  const Expr *List = nullptr, *Index = nullptr;
  const Expr *Bare = Written ? Written->IgnoreParenImpCasts() : nullptr;
  if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Bare))
    std::tie(List, Index) = std::pair(Element->getBase(), Element->getIdx());
  else if (const auto *Called = dyn_cast_or_null<CXXOperatorCallExpr>(Bare);
           Called && Called->getOperator() == OO_Subscript &&
           Called->getNumArgs() == 2)
    std::tie(List, Index) = std::pair(Called->getArg(0), Called->getArg(1));
  if (Index && Index->isPRValue() && Index->getType()->isIntegerType() &&
      !Index->HasSideEffects(H.runningAST()))
    if (Value At = H.evaluate(Index); At.isConstant())
      H.Gpus.noteListed(C.Arguments[0], List, At.Bits);
  H.Gpus.select(C.Arguments[0], C.Site, Written);
  return H.success();
}

const ModelRow<HostStep> Table[] = {
    {"cudaSetDevice", 1, setDevice},
    {"cudaGetDevice", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       giveBack(H, C, 0, H.Gpus.ask(), H.AST.IntTy);
       return H.success();
     }},
    {"cudaMemGetInfo cuMemGetInfo", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       for (unsigned Index : {0, 1})
         giveBack(H, C, Index,
                  H.machineProperty(&UsualMemory, UsualMemory, FromDeviceQuery),
                  H.AST.getSizeType());
       return H.success();
     }},
    {"cudaGetDeviceCount cuDeviceGetCount", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       giveBack(H, C, 0,
                H.machineProperty(&UsualGpus, UsualGpus, FromDeviceCount),
                H.AST.IntTy);
       return H.success();
     }},
    {"cudaGetDeviceProperties", 2, getProperties},
    {"cudaDeviceGetAttribute", 3, getAttribute},
    {"cudaFuncSetAttribute cuFuncSetAttribute cudaKernelSetAttributeForDevice",
     3, setFunctionAttribute<0, 1>},
    {"cuKernelSetAttribute", 4, setFunctionAttribute<2, 0>},
    {"cudaDeviceEnablePeerAccess", 1, setPeerAccess<true>},
    {"cudaDeviceDisablePeerAccess", 1, setPeerAccess<false>},
    {"cudaDeviceCanAccessPeer", 3,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.Peers.ask(C.Site);
       giveBack(H, C, 0, H.symbolic(1), H.AST.IntTy);
       return H.success();
     }},
    {"cudaDeviceReset cudaThreadExit", 0,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.resetDevice(C.Site);
       return H.success();
     }},

    // The driver's contexts, and libraries that connect devices by themselves.
    {"cuCtxCreate cuCtxSetCurrent cuCtxPushCurrent cuCtxPopCurrent "
     "cuCtxEnablePeerAccess cuMemPoolSetAccess cudaIpcOpenMemHandle "
     "cudaSetValidDevices "
     "ncclCommInitAll ncclCommInitRank cublasXtDeviceSelect cufftXtSetGPUs",
     0,
     [](HostContext &H, Call &) -> std::optional<Value> {
       H.loseSight();
       return std::nullopt;
     }},
};

} // namespace

HostModel findCudaDevices(const LibraryName &F) {
  return F.Namespace.empty() ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
