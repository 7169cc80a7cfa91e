// A library that the driver loads into the user's program. It logs the CUDA
// calls that findings are about, through CUPTI's callbacks, which need no
// profiling rights and also see a statically linked runtime.

#include "runtime-verify/probes/common/Driver.h"
#include "runtime-verify/probes/observer/EventLog.h"
#include "runtime-verify/probes/observer/Marks.h"
#include "runtime-verify/probes/observer/Pointers.h"
#include "runtime-verify/probes/observer/Streams.h"
#include "runtime-verify/probes/observer/Watches.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>
#include <unistd.h>

namespace cudamem {
namespace {

/// Managed memory past what is free can hang a GPU that others share.
constexpr uint64_t MaxManagedBytes = 8 << 20;

using Clock = std::chrono::steady_clock;

/// The runtime call that this thread is in.
struct Call {
  Record Event;
  Clock::time_point Start;
  Region To, From;
  uint64_t ManagedOnHost = 0;
  /// Of a copy, fill or kernel.
  CUstream Stream = nullptr;
  bool IsInRuntime = false;
  /// The observer's own calls come back to it too.
  bool IsObserving = false;
};

Call &currentCall() {
  thread_local Call &Current = *new Call;
  return Current;
}

const bool MarksMemory = observerMode() == "marks",
           WatchesHost = observerMode() == "watches",
           LogsOrder = WatchesHost || observerMode() == "order";

/// Waiting for the device would invalidate a graph capture.
std::atomic<int> Captures;
std::mutex ManagedLock;
auto &ManagedBytes = *new std::map<uint64_t, uint64_t>;

uint64_t managedOnHost() {
  std::lock_guard<std::mutex> Guard(ManagedLock);
  uint64_t Total = 0;
  for (auto [Address, Bytes] : ManagedBytes)
    Total += bytesOnHost(Address, Bytes);
  return Total;
}

void reserveManaged(uint64_t Bytes) {
  std::lock_guard<std::mutex> Guard(ManagedLock);
  for (const auto &Allocation : ManagedBytes)
    Bytes += Allocation.second;
  if (Bytes <= MaxManagedBytes)
    return;
  logEvent(Record("stopped").add("reason",
                                 "was stopped when it asked for more than " +
                                     std::to_string(MaxManagedBytes >> 20) +
                                     " MiB of managed memory"));
  _exit(1);
}

int currentGpu() {
  CUdevice Device = 0;
  DRIVER(cuCtxGetDevice)(&Device);
  return Device;
}

void describeExtent(Record &Event, const std::string &End, const Region &R) {
  PointerFacts Facts = describePointer(R.Address);
  Event.add(End, R.Address).add(End + "Space", Facts.Space);
  if (Facts.Bytes)
    Event.add(End + "Spare", Facts.Base + Facts.Bytes - R.Address - R.span())
        .add(End + "Base", Facts.Base)
        .add(End + "Width", R.Width);
}

Record describeFill(const Region &R) {
  Record Event("fill");
  describeExtent(Event, "to", R);
  return Event.add("bytes", R.Width * R.Rows);
}

void describeCopyEnd(Record &Event, const std::string &End, const Region &R) {
  describeExtent(Event, End, R);
  std::optional<std::string> Bytes = readRegion(R);
  if (!Bytes)
    return;
  Event.add(End + "Content", std::hash<std::string>()(*Bytes));
  // A multiple of the size of every scalar and vector type.
  size_t Period = std::min<size_t>(Bytes->size(), 96);
  Event.add(End + "Constant",
            std::equal(Bytes->begin() + Period, Bytes->end(), Bytes->begin()));
}

void describeCopy(Call &C) {
  DRIVER(cuCtxSynchronize)();
  C.Event.add("bytes", C.From.Width * C.From.Rows);
  describeCopyEnd(C.Event, "to", C.To);
  describeCopyEnd(C.Event, "from", C.From);
  describeUnsetSource(C.Event, C.From);
}

void beginCopy(Call &C, const void *To, const void *From, uint64_t Bytes,
               cudaMemcpyKind Kind) {
  C.Event = Record("copy").add("kind", static_cast<int>(Kind));
  C.To = {addressOf(To), Bytes, Bytes};
  C.From = {addressOf(From), Bytes, Bytes};
}

/// The asynchronous forms start with the same parameters as the plain ones.
void enterRuntime(Call &C, const std::string &Name,
                  const CUpti_CallbackData &Data) {
  auto Is = [&](const char *Plain) {
    return Name == Plain || Name == std::string(Plain) + "Async";
  };
  C.Event = Record();
  if (Is("cudaMemcpy")) {
    const auto &P = parameters<cudaMemcpy_v3020_params>(Data);
    beginCopy(C, P.dst, P.src, P.count, P.kind);
    describeCopy(C);
  } else if (Is("cudaMemcpyPeer")) {
    const auto &P = parameters<cudaMemcpyPeer_v4000_params>(Data);
    beginCopy(C, P.dst, P.src, P.count, cudaMemcpyDeviceToDevice);
    describeCopy(C);
  } else if (Is("cudaMemcpy2D")) {
    const auto &P = parameters<cudaMemcpy2D_v3020_params>(Data);
    beginCopy(C, P.dst, P.src, P.width, P.kind);
    C.To.Pitch = P.dpitch;
    C.From.Pitch = P.spitch;
    C.To.Rows = C.From.Rows = P.height;
    describeCopy(C);
  } else if (Is("cudaMemcpyToSymbol") || Is("cudaMemcpyFromSymbol")) {
    // The symbol's address shows in the driver call that follows.
    const auto &P = parameters<cudaMemcpyToSymbol_v3020_params>(Data);
    beginCopy(C, nullptr, nullptr, P.count, P.kind);
  } else if (Is("cudaMemset")) {
    const auto &P = parameters<cudaMemset_v3020_params>(Data);
    C.Event = describeFill({addressOf(P.devPtr), P.count, P.count});
  } else if (Is("cudaMemset2D")) {
    const auto &P = parameters<cudaMemset2D_v3020_params>(Data);
    C.Event = describeFill({addressOf(P.devPtr), P.pitch, P.width, P.height});
  } else if (Name == "cudaDeviceReset") {
    // Afterwards there is no context to ask.
    C.Event = Record("reset").add("gpu", currentGpu());
  } else if (Is("cudaFree") || Name == "cudaFreeHost") {
    uint64_t Address =
        addressOf(parameters<cudaFree_v3020_params>(Data).devPtr);
    C.Event = Record("free").add("address", Address);
    C.Event.add("space", describePointer(Address).Space);
    forgetMark(Address);
    std::lock_guard<std::mutex> Guard(ManagedLock);
    ManagedBytes.erase(Address);
  } else if (Is("cudaMalloc") || Name == "cudaMallocHost" ||
             Name == "cudaHostAlloc" || Name == "cudaMallocManaged" ||
             Name == "cudaMallocPitch") {
    C.Event = Record("allocate");
    if (Name == "cudaMallocManaged")
      reserveManaged(parameters<cudaMalloc_v3020_params>(Data).size);
  } else if (Name == "cudaFuncSetAttribute") {
    const auto &P = parameters<cudaFuncSetAttribute_v9000_params>(Data);
    if (P.attr == cudaFuncAttributeMaxDynamicSharedMemorySize)
      C.Event = Record("opt-in").add("bytes", P.value);
  } else if (Name.find("Launch") != std::string::npos) {
    C.Event = Record("launch");
    DRIVER(cuCtxSynchronize)();
    C.ManagedOnHost = managedOnHost();
  }
  C.Stream = C.Event.Tag == "copy" || C.Event.Tag == "fill"
                 ? streamOfTransfer(Name, Data)
                 : nullptr;
  C.Start = Clock::now();
}

void describeAllocation(Record &Event, const std::string &Name,
                        const CUpti_CallbackData &Data, bool Succeeded) {
  const auto &P = parameters<cudaMalloc_v3020_params>(Data);
  uint64_t Bytes = P.size;
  if (Name == "cudaMallocPitch") {
    const auto &Pitched = parameters<cudaMallocPitch_v3020_params>(Data);
    Bytes = (Succeeded ? *Pitched.pitch : Pitched.width) * Pitched.height;
  }
  Event.add("bytes", Bytes);
  if (!Succeeded)
    return;
  uint64_t Address = addressOf(*P.devPtr);
  std::string Space = describePointer(Address).Space;
  Event.add("address", Address).add("space", Space);
  if (MarksMemory)
    markAllocation(Address, Bytes);
  std::lock_guard<std::mutex> Guard(ManagedLock);
  if (Space == "managed")
    ManagedBytes[Address] = Bytes;
}

void logCall(Record Event, const std::string &Name) {
  Event.add("call", Name);
  if (LogsOrder)
    Event.add("thread", Numbers{getpid(), int64_t(std::hash<std::thread::id>()(
                                              std::this_thread::get_id()))});
  if (WatchesHost)
    updateWatches(Event);
  logEvent(std::move(Event));
}

void leaveRuntime(Call &C, const std::string &Name,
                  const CUpti_CallbackData &Data) {
  if (C.Event.Tag.empty() && !(LogsOrder && mayOrder(Name)))
    return;
  int Status = *static_cast<cudaError_t *>(Data.functionReturnValue);
  Record Event = std::exchange(C.Event, Record());
  if (Event.Tag.empty())
    Event = Status ? Record("unfollowed") : describeOrdering(Name, Data);
  else if (LogsOrder && C.Stream && !Status)
    describeStream(Event, C.Stream);
  if (Event.Tag == "copy" || Event.Tag == "launch") {
    Event.add("outcome", statusName(DRIVER(cuCtxSynchronize)()));
    Event.add("nanoseconds",
              std::chrono::nanoseconds(Clock::now() - C.Start).count());
  }
  if (Event.Tag == "launch")
    Event.add("migrated",
              C.ManagedOnHost - std::min(C.ManagedOnHost, managedOnHost()));
  if (Event.Tag == "allocate")
    describeAllocation(Event, Name, Data, Status == cudaSuccess);
  if (!Event.has("gpu"))
    Event.add("gpu", currentGpu());
  logCall(Event.add("status", statusName(Status)), Name);
}

/// Any aligned word of an argument may be a pointer.
void describeArgument(Record &Event, int64_t Index, const char *Bytes,
                      size_t Size) {
  Event.add("argument", Numbers(Bytes, Bytes + Size));
  for (size_t Offset = 0; Offset + 8 <= Size; Offset += 8) {
    int64_t Address = 0;
    std::memcpy(&Address, Bytes + Offset, 8);
    PointerFacts Facts = describePointer(Address);
    Event.add(Facts.Space,
              Numbers{Index, int64_t(Offset), Address, int64_t(Facts.Base),
                      int64_t(Facts.Bytes), Facts.Device});
    if (Numbers Parts = unsetParts(Facts.Base); !Parts.empty()) {
      Parts.insert(Parts.begin(), {Index, int64_t(Offset)});
      Event.add("unset", Parts);
    }
  }
}

template <class Shapes>
void describeLaunch(Call &C, const CUpti_CallbackData &Data, CUfunction Kernel,
                    const Shapes &S, void **Arguments) {
  Record &Event = C.Event;
  C.Stream = actualStream(S.hStream, Data);
  Event.add("kernel", Data.symbolName ? Data.symbolName : "")
      .add("grid", Numbers{S.gridDimX, S.gridDimY, S.gridDimZ})
      .add("block", Numbers{S.blockDimX, S.blockDimY, S.blockDimZ})
      .add("shared", S.sharedMemBytes);
#if CUDA_VERSION >= 12040
  auto *OfKernel = DRIVER(cuKernelGetParamInfo);
  auto *OfFunction = DRIVER(cuFuncGetParamInfo);
  size_t Offset = 0, Size = 0;
  // The runtime passes either kind of handle.
  for (size_t Index = 0;
       Arguments && OfKernel &&
       (OfFunction(Kernel, Index, &Offset, &Size) == CUDA_SUCCESS ||
        OfKernel(reinterpret_cast<CUkernel>(Kernel), Index, &Offset, &Size) ==
            CUDA_SUCCESS);
       ++Index)
    describeArgument(Event, Index, static_cast<char *>(Arguments[Index]), Size);
#endif
}

void enterDriver(Call &C, const std::string &Name,
                 const CUpti_CallbackData &Data) {
  if (Name == "cuMemAllocManaged")
    reserveManaged(parameters<cuMemAllocManaged_params>(Data).bytesize);
  if (LogsOrder && !C.IsInRuntime && mayOrder(Name))
    logCall(Record("unfollowed"), Name);
  if (C.Event.Tag == "copy" && !C.Event.has("bytes") &&
      Name.rfind("cuMemcpy", 0) == 0) {
    // Every copy of one range starts with its destination and its source.
    const auto &P = parameters<cuMemcpy_params>(Data);
    C.To.Address = P.dst;
    C.From.Address = P.src;
    describeCopy(C);
  } else if (C.Event.Tag == "launch" && Name == "cuLaunchKernelEx") {
    const auto &P = parameters<cuLaunchKernelEx_params>(Data);
    describeLaunch(C, Data, P.f, *P.config, P.kernelParams);
  } else if (C.Event.Tag == "launch" && (Name == "cuLaunchKernel" ||
                                         Name == "cuLaunchCooperativeKernel")) {
    const auto &P = parameters<cuLaunchCooperativeKernel_params>(Data);
    describeLaunch(C, Data, P.f, P, P.kernelParams);
  } else {
    return;
  }
  C.Start = Clock::now();
}

/// Without `__` before it, nor a version or stream suffix after.
std::string plainName(const char *Function) {
  Function += std::strspn(Function, "_");
  return {Function, std::strcspn(Function, "_")};
}

void CUPTIAPI onCall(void *, CUpti_CallbackDomain Domain, CUpti_CallbackId,
                     const void *Details) {
  Call &C = currentCall();
  if (C.IsObserving)
    return;
  const auto &Data = *static_cast<const CUpti_CallbackData *>(Details);
  bool Enters = Data.callbackSite == CUPTI_API_ENTER;
  std::string Name = plainName(Data.functionName);
  bool IsOfRuntime = Domain == CUPTI_CB_DOMAIN_RUNTIME_API;
  if (IsOfRuntime) {
    C.IsInRuntime = Enters;
    pauseWatches();
  }
  if (Enters && Name.rfind("cuStreamBeginCapture", 0) == 0)
    ++Captures;
  if (!Enters && Name == "cuStreamEndCapture")
    --Captures;
  if ((Captures > 0 || isEventLogFull()) &&
      Name.find("llocManaged") == std::string::npos)
    return;
  C.IsObserving = true;
  if (IsOfRuntime)
    (Enters ? enterRuntime : leaveRuntime)(C, Name, Data);
  else if (Enters)
    enterDriver(C, Name, Data);
  C.IsObserving = false;
  if (IsOfRuntime && !Enters)
    resumeWatches();
}

} // namespace
} // namespace cudamem

/// The driver calls this in the library that CUDA_INJECTION64_PATH names.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int InitializeInjection() {
  using namespace cudamem;
  CUpti_SubscriberHandle Subscriber = nullptr;
  if (cuptiSubscribe(&Subscriber, onCall, nullptr) != CUPTI_SUCCESS) {
    logEvent(Record("stopped").add("reason", "could not be observed: CUPTI "
                                             "is in use or unsupported here"));
    return 1;
  }
  cuptiEnableDomain(1, Subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
  cuptiEnableDomain(1, Subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
  logFatalSignals();
  if (WatchesHost)
    startWatching();
  return 1;
}
