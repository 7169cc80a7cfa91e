#include "runtime-verify/probes/runner/Gpu.h"

#include <algorithm>
#include <unistd.h>

namespace cudamem {
namespace {

/// Events resolve a few microseconds, so short work is timed in batches.
constexpr float SampleMilliseconds = 0.5F;
constexpr int MaxBatch = 64;
/// Work longer than this gets few samples.
constexpr float LongMilliseconds = 30;

} // namespace

Record describeGpu() {
  Record Missing("unavailable");
  if (!driverLibrary())
    return Missing.add("reason", "no NVIDIA driver is installed");
  CUresult Status = DRIVER(cuInit)(0);
  if (Status == CUDA_ERROR_NO_DEVICE)
    return Missing.add("reason", "no GPU is visible");
  if (Status != CUDA_SUCCESS)
    return Missing.add("reason", "the NVIDIA driver does not start (error " +
                                     std::to_string(Status) + ")");
  char Name[256] = "";
  int Count = 0;
  DRIVER(cuDeviceGetName)(Name, sizeof Name, 0);
  DRIVER(cuDeviceGetCount)(&Count);
  Record Found("gpu");
  Found.add("name", Name).add("count", Count);
  for (auto [Field, Attribute] :
       {std::pair("major", CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        {"minor", CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
        {"sharedPerBlock",
         CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
        {"threadsPerMultiprocessor",
         CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR},
        {"readsPageable", CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS},
        {"blocksPerMultiprocessor",
         CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR},
        {"registersPerMultiprocessor",
         CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR}}) {
    int Value = 0;
    DRIVER(cuDeviceGetAttribute)(&Value, Attribute, 0);
    Found.add(Field, Value);
  }
  return Found;
}

Gpu::Gpu(const Workspace &W, const Record &Probe) : W(W), Probe(Probe) {
  check(DRIVER(cuInit)(0), "starting the driver");
  useDevice(0);
}

Gpu::~Gpu() {
  check(DRIVER(cuCtxSynchronize)(), "the kernel");
  for (CUdeviceptr Address : Allocations)
    DRIVER(cuMemFree)(Address);
  for (CUmodule Module : Modules)
    DRIVER(cuModuleUnload)(Module);
}

void Gpu::report(const Record &Result) const {
  W.report(Probe.text("id"), Result);
}

Record Gpu::result(const std::string &Tag) const {
  std::vector<Record> Found = W.results(Probe.text("id"), Tag);
  return Found.empty() ? Record() : Found[0];
}

void Gpu::fail(const std::string &Reason) const {
  W.fail(Probe.text("id"), Reason);
  _exit(1);
}

void Gpu::check(CUresult Status, const std::string &Doing) const {
  if (Status != CUDA_SUCCESS)
    fail(Doing + " failed with " + statusName(Status));
}

CUcontext Gpu::useDevice(int Device) {
  CUcontext Context = nullptr;
  check(DRIVER(cuDevicePrimaryCtxRetain)(&Context, Device), "opening the GPU");
  check(DRIVER(cuCtxSetCurrent)(Context), "opening the GPU");
  return Context;
}

CUmodule Gpu::loadModule(const std::string &Name) {
  CUmodule Module = nullptr;
  check(DRIVER(cuModuleLoad)(&Module, W.path(Name + ".cubin").c_str()),
        "loading the kernel");
  return Modules.emplace_back(Module);
}

CUfunction Gpu::function(CUmodule Module, const std::string &Name) const {
  CUfunction Kernel = nullptr;
  check(DRIVER(cuModuleGetFunction)(&Kernel, Module, Name.c_str()),
        "loading the kernel");
  return Kernel;
}

CUfunction Gpu::loadKernel() {
  return function(loadModule(Probe.text("id")), result("kernel").text("name"));
}

int64_t Gpu::memoryBudget() const {
  size_t Free = 0, Total = 0;
  check(DRIVER(cuMemGetInfo)(&Free, &Total), "opening the GPU");
  return Free / 2;
}

CUdeviceptr Gpu::allocate(int64_t Bytes, bool FromPool) {
  if (Bytes < 0 || Bytes > memoryBudget())
    fail("the probe needs " + std::to_string(Bytes >> 20) +
         " MiB, over half of the GPU's free memory");
  CUdeviceptr Address = 0;
  check(FromPool ? DRIVER(cuMemAllocAsync)(&Address, Bytes, nullptr)
                 : DRIVER(cuMemAlloc)(&Address, Bytes),
        "allocating");
  check(DRIVER(cuMemsetD8)(Address, 0, Bytes), "allocating");
  check(DRIVER(cuCtxSynchronize)(), "allocating");
  return Allocations.emplace_back(Address);
}

int64_t Gpu::nanoseconds(const std::function<void()> &Work) const {
  CUevent Start = nullptr, Stop = nullptr;
  for (CUevent *Event : {&Start, &Stop})
    check(DRIVER(cuEventCreate)(Event, CU_EVENT_DEFAULT), "timing");
  auto Milliseconds = [&](int Batch) {
    DRIVER(cuEventRecord)(Start, nullptr);
    for (int Turn = 0; Turn < Batch; ++Turn)
      Work();
    DRIVER(cuEventRecord)(Stop, nullptr);
    check(DRIVER(cuEventSynchronize)(Stop), "timing");
    float Elapsed = 0;
    // By its first name, which drivers older than the toolkit have too.
    reinterpret_cast<decltype(&cuEventElapsedTime)>(
        dlsym(driverLibrary(), "cuEventElapsedTime"))(&Elapsed, Start, Stop);
    return Elapsed / float(Batch);
  };
  Milliseconds(1);
  std::vector<float> Samples{Milliseconds(1)};
  int Batch =
      int(std::clamp<float>(SampleMilliseconds / Samples[0], 1, MaxBatch));
  for (size_t Count = Samples[0] > LongMilliseconds ? 3 : 9;
       Samples.size() < Count;)
    Samples.push_back(Milliseconds(Batch));
  for (CUevent Event : {Start, Stop})
    DRIVER(cuEventDestroy)(Event);
  std::sort(Samples.begin(), Samples.end());
  return int64_t(Samples[Samples.size() / 2] * 1e6);
}

} // namespace cudamem
