// Makes Clang look to the toolkit's headers like nvcc with Clang as its host
// compiler. The program gets its own view of the macros that name compilers.

// nvcc has one set of functions and does not overload on where they run.
#pragma clang force_cuda_host_device begin

#undef __CUDA__
#undef __NVPTX__
#undef __PTX__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __NV_NO_HOST_COMPILER_CHECK 1
#define CUDA_DOUBLE_MATH_FUNCTIONS 1

// These two headers are replaced below.
#define __COMMON_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#if __CUDACC_VER_MAJOR__ >= 13
// Puts the removed fields of cudaDeviceProp back, after one that remains.
#define luidDeviceNodeMask                                                     \
  luidDeviceNodeMask;                                                          \
  int clockRate, computeMode, cooperativeMultiDeviceLaunch, deviceOverlap,     \
      kernelExecTimeoutEnabled, maxTexture1DLinear, memoryClockRate,           \
      singleToDoublePrecisionPerfRatio
#endif
#include <cuda_runtime.h>
#undef luidDeviceNodeMask

#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/math_functions.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <cstdio>
#include <cstring>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern "C" {
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
}
const __device__ int warpSize = 32;

// What the front end puts before bare braces in a launch.
typedef dim3 $;
// What it puts for a `#pragma` in the body of a macro.
#define __PRGM(...) _Pragma(#__VA_ARGS__)

// Annotations of a kernel, whose arguments are x, y and z. Those of `block_size`
// may go on with the cluster's.
#define __CUDAMEM_ITEMS(...) __VA_OPT__(, ) __VA_ARGS__
#define __CUDAMEM_SHAPES(block, cluster, ...)                                  \
  __CUDAMEM_ITEMS block __CUDAMEM_ITEMS cluster
#undef __block_size__
#define __block_size__(...)                                                    \
  __attribute__((annotate("block_size" __CUDAMEM_SHAPES(__VA_ARGS__, (), ()))))
#undef __cluster_dims__
#define __cluster_dims__(...)                                                  \
  __attribute__((annotate("cluster_dims" __CUDAMEM_ITEMS(__VA_ARGS__))))

#undef __managed__
#define __managed__ __attribute__((device, annotate("managed")))

// Clang rejects shared objects that have constructors. `thread_local` has the
// same syntax and implies `static` too; the front end exchanges it afterwards.
#undef __shared__
#define __shared__ thread_local __attribute__((annotate("shared")))
#define __Shared__ __attribute__((shared))

#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// Atomics that are built into nvcc.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define __ATOMIC(result, name)                                                 \
  template <class T, class... A> __device__ result __nv_atomic_##name(T *, A...)
#define __UPDATE(name)                                                         \
  __ATOMIC(T, fetch_##name);                                                   \
  __ATOMIC(void, name)
__UPDATE(add);
__UPDATE(sub);
__UPDATE(and);
__UPDATE(or);
__UPDATE(xor);
__UPDATE(min);
__UPDATE(max);
__ATOMIC(void, load);
__ATOMIC(T, load_n);
__ATOMIC(void, store);
__ATOMIC(void, store_n);
__ATOMIC(void, exchange);
__ATOMIC(T, exchange_n);
__ATOMIC(bool, compare_exchange);
__ATOMIC(bool, compare_exchange_n);
#undef __UPDATE
#undef __ATOMIC
__device__ void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);

#include "Removed.cuh"
#include "Launchers.cuh"
