// Launches without chevrons, and the calls that choose their shapes.

#include "analysis/library/Models.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cudamem {
namespace {

std::optional<Value> launchWithArray(HostContext &H, Call &C) {
  const auto &A = C.Arguments;
  H.launch({C.Site, A[0], A[1], A[2], A[4], A[5], {}, A[3]});
  return H.success();
}

std::optional<Value> launchWithConfig(HostContext &H, Call &C) {
  QualType Type = C.Callee->getParamDecl(0)->getType();
  auto Field = [&](StringRef Name) {
    return fieldOf(H, C.Arguments[0], Type, Name).value_or(H.externalPointer());
  };
  LaunchRequest Request{
      C.Site,
      C.Arguments[1],
      Field("gridDim"),
      Field("blockDim"),
      H.load(Field("dynamicSmemBytes"), H.AST.getSizeType(), nullptr),
      H.load(Field("stream"), H.AST.VoidPtrTy, nullptr)};
  if (identifierOf(C.Callee) == "cudaLaunchKernelExC")
    Request.ArgumentArray = C.Arguments[2];
  else
    for (auto [Parameter, Address] :
         llvm::drop_begin(llvm::zip(C.Callee->parameters(), C.Arguments), 2))
      Request.Arguments.push_back(
          {Address, Parameter->getType().getNonReferenceType()});
  H.launch(Request);
  return H.success();
}

/// The graph runs the kernel at other times, as after a capture.
std::optional<Value> addKernelNode(HostContext &H, Call &C) {
  QualType Type = C.Callee->getParamDecl(4)->getType();
  auto Field = [&](StringRef Name) {
    return fieldOf(H, C.Arguments[4], Type, Name).value_or(H.externalPointer());
  };
  llvm::SaveAndRestore Deferred(H.Work.IsCapturing, true);
  H.launch({C.Site,
            H.load(Field("func"), H.AST.VoidPtrTy, nullptr),
            Field("gridDim"),
            Field("blockDim"),
            H.load(Field("sharedMemBytes"), H.AST.UnsignedIntTy, nullptr),
            Value::pointer(0),
            {},
            H.load(Field("kernelParams"), H.AST.VoidPtrTy, nullptr)});
  return std::nullopt;
}

/// Gives the first arguments, which are results, these stand-ins.
template <int64_t... StandIns>
std::optional<Value> suggest(HostContext &H, Call &C) {
  unsigned Index = 0;
  (giveBack(H, C, Index++,
            H.symbolic(StandIns, FromDeviceQuery | FromKernelQuery),
            H.AST.IntTy),
   ...);
  return H.success();
}

const ModelRow<HostStep> Table[] = {
    {"cudaLaunchKernel cudaLaunchCooperativeKernel", 6, launchWithArray},
    {"cudaLaunchKernelEx", 2, launchWithConfig},
    {"cudaLaunchKernelExC", 3, launchWithConfig},
    {"cudaGraphAddKernelNode", 5, addKernelNode},
    {"cudaOccupancyMaxPotentialBlockSize "
     "cudaOccupancyMaxPotentialBlockSizeWithFlags",
     2, suggest<264, 256>},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor "
     "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags",
     1, suggest<4>},

    {"cudaFuncGetAttributes", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       QualType Type = C.Callee->getParamDecl(0)->getType()->getPointeeType();
       H.forget(C.Arguments[0], H.Types.size(Type));
       if (auto Most =
               fieldOf(H, C.Arguments[0], Type, "maxDynamicSharedSizeBytes"))
         H.store(*Most, H.AST.IntTy,
                 H.symbolic(DefaultSharedLimit, FromKernelQuery), nullptr);
       return H.success();
     }},
};

} // namespace

HostModel findCudaLaunch(const LibraryName &F) {
  return F.Namespace.empty() ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
