// The probes that only need to know what the driver answers, or how fast.

#include "runtime-verify/probes/runner/Probes.h"

#include <algorithm>

namespace cudamem {
namespace {

/// The first error of a launch and of waiting for it.
std::string runToEnd(Launch &L, CUfunction Kernel, CUstream Stream = nullptr) {
  CUresult Status = L.start(Kernel, Stream);
  return statusName(Status ? Status : DRIVER(cuCtxSynchronize)());
}

CUresult setPeerAccess(const Gpu &G, CUcontext Owner, int OwnerDevice,
                       int Device, bool IsOn) {
  if (!G.Probe.number("fromPool"))
    return IsOn ? DRIVER(cuCtxEnablePeerAccess)(Owner, 0)
                : DRIVER(cuCtxDisablePeerAccess)(Owner);
  CUmemoryPool Pool = nullptr;
  DRIVER(cuDeviceGetMemPool)(&Pool, OwnerDevice);
  CUmemAccessDesc Access{{CU_MEM_LOCATION_TYPE_DEVICE, Device},
                         IsOn ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                              : CU_MEM_ACCESS_FLAGS_PROT_NONE};
  return DRIVER(cuMemPoolSetAccess)(Pool, &Access, 1);
}

} // namespace

void tryLimits(Gpu &G) {
  CUfunction Kernel = G.loadKernel();
  G.report(
      Record("attributes")
          .add("staticShared",
               functionAttribute(Kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES))
          .add("registers",
               functionAttribute(Kernel, CU_FUNC_ATTRIBUTE_NUM_REGS))
          .add("threads",
               functionAttribute(Kernel,
                                 CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)));
  if (G.Probe.has("optIn"))
    G.report(Record("opt-in").add(
        "status", statusName(optIn(Kernel, G.Probe.number("optIn")))));
  if (G.Probe.text("action") == "opt-in")
    return;

  // For a block's limits, one block is the least that can go wrong.
  Launch L = witnessLaunch(G);
  if (G.Probe.text("finding") == "launch-limits grid-size")
    L.leaveLargeBuffersUnbacked();
  else
    L.Grid = {1, 1, 1};
  L.allocateBuffers(G);
  CUresult Status = L.start(Kernel);
  G.report(Record("launch").add("status", statusName(Status)));
  CUresult Allowed = optIn(Kernel, L.SharedBytes);
  int Blocks = 0;
  DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor)(
      &Blocks, Kernel, int(L.Block[0] * L.Block[1] * L.Block[2]),
      L.SharedBytes);
  G.report(Record("occupancy").add("blocks", Blocks));
  if (Status != CUDA_SUCCESS)
    G.report(Record("remedy").add(
        "status", statusName(Allowed ? Allowed : L.start(Kernel))));
}

void tryPeerAccess(Gpu &G) {
  int Device = G.Probe.number("kernelDevice");
  int OwnerDevice = G.Probe.number("ownerDevice");
  int64_t Count = describeGpu().number("count");
  if (Count < 2)
    return;
  if (std::max(Device, OwnerDevice) >= Count) {
    Device = Device > OwnerDevice;
    OwnerDevice = !Device;
  }
  bool IsAboutStream = G.Probe.number("foreignStream");
  Launch L = witnessLaunch(G);
  std::vector<LaunchPointer> Pointers = std::move(L.Pointers);
  L.Pointers.clear();
  for (const LaunchPointer &P : Pointers)
    if (!IsAboutStream && P.Argument == G.Probe.number("parameter"))
      L.Pointers.push_back(P);
  CUcontext Owner = G.useDevice(OwnerDevice);
  L.allocateBuffers(G, G.Probe.number("fromPool"));
  CUstream Stream = nullptr;
  if (IsAboutStream)
    G.check(DRIVER(cuStreamCreate)(&Stream, CU_STREAM_DEFAULT),
            "making a stream");
  G.useDevice(Device);
  L.Pointers = Pointers;
  L.allocateBuffers(G);
  CUfunction Kernel = G.loadKernel();
  optIn(Kernel, L.SharedBytes);

  // The remedy goes first, since the fault leaves the context unusable.
  CUresult Enabled = IsAboutStream
                         ? CUDA_SUCCESS
                         : setPeerAccess(G, Owner, OwnerDevice, Device, true);
  G.report(Record("remedy").add("status", Enabled ? statusName(Enabled)
                                                  : runToEnd(L, Kernel)));
  if (!IsAboutStream && !Enabled)
    G.check(setPeerAccess(G, Owner, OwnerDevice, Device, false), "the kernel");
  G.report(Record("launch").add("status", runToEnd(L, Kernel, Stream)));
}

void timeCopy(Gpu &G) {
  // The time of a larger copy follows from the rate.
  int64_t Bytes = std::clamp<int64_t>(G.Probe.number("bytes"), 1, 256 << 20);
  std::vector<char> Host(Bytes, 1);
  CUdeviceptr Device = G.allocate(2 * Bytes);
  std::string Way = G.Probe.text("way");
  int64_t Time = G.nanoseconds([&] {
    G.check(Way == "upload" ? DRIVER(cuMemcpyHtoD)(Device, Host.data(), Bytes)
            : Way == "download"
                ? DRIVER(cuMemcpyDtoH)(Host.data(), Device, Bytes)
                : DRIVER(cuMemcpyDtoD)(Device, Device + Bytes, Bytes),
            "the copy");
  });
  G.report(Record("copy-time").add("bytes", Bytes).add("nanoseconds", Time));
}

} // namespace cudamem
