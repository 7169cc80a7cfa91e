// The CUDA driver, loaded when first needed so that a machine without one gets
// a message and not a loader error.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_COMMON_DRIVER_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_COMMON_DRIVER_H

#include <cuda.h>
#include <dlfcn.h>
#include <string>

/// `DRIVER(cuInit)(0)` calls the version of a function that cuda.h names. One
/// that this driver lacks is null.
#define DRIVER(Name) DRIVER_VERSIONED(Name)
#define DRIVER_VERSIONED(Name)                                                 \
  reinterpret_cast<decltype(&(Name))>(dlsym(cudamem::driverLibrary(), #Name))

namespace cudamem {

/// Null when no driver is installed.
inline void *driverLibrary() {
  static void *Library = dlopen("libcuda.so.1", RTLD_LAZY);
  return Library;
}

/// Also names the runtime's errors, which share the driver's numbers.
inline std::string statusName(int Status) {
  // The driver has no names for these.
  switch (Status) {
  case 4:
    return "cudaErrorCudartUnloading";
  case 9:
    return "cudaErrorInvalidConfiguration";
  case 12:
    return "cudaErrorInvalidPitchValue";
  case 13:
    return "cudaErrorInvalidSymbol";
  default:
    break;
  }
  const char *Name = nullptr;
  DRIVER(cuGetErrorName)(static_cast<CUresult>(Status), &Name);
  return Name ? Name : "CUDA error " + std::to_string(Status);
}

} // namespace cudamem

#endif
