// RUN: cudamem-lint --checks=-uninitialised-memory --fail-on=never %s | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:
// RUN: cudamem-lint --checks=-uninitialised-memory --fail-on=never --no-cache %s | FileCheck %s --implicit-check-not=error:
// Host code is read as the host's compiler reads it, and kernels as the device's does.
#include <nv/target>

#if __CUDA_ARCH__ >= 800
#define STAGES 4
#else
#define STAGES 2
#endif
constexpr int StageBytes = STAGES * 16384;
__constant__ int shift;

static __global__ void staged(float *x) { extern __shared__ float s[]; s[threadIdx.x] = *x; }
template <class T> __global__ void shifted(T *x) { x[threadIdx.x + STAGES + shift] = 0; }
// CHECK: :[[@LINE-1]]:{{.*}} error: thread 27 of block 0 writes element 32
__global__ void scratchOnOldGpus(float *sum, float *x) {
#if __CUDA_ARCH__ < 800
  x[threadIdx.x] *= 2;
#endif
  sum[threadIdx.x] += x[threadIdx.x];
}
static float *onDevice(size_t bytes) { float *p; cudaMalloc(&p, bytes); return p; }

struct Mirrored {
  float *host, *device;
  __host__ __device__ float &operator[](int i) { NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return device[i];), (return host[i];)) }
};

#ifndef __CUDA_ARCH__
int main() {
  float *x = onDevice(128), host[4096];
  staged<<<1, 32, StageBytes>>>(x);
  Mirrored{host, x}[0] = 1;
  int one = 1;
  cudaMemcpyToSymbol(shift, &one, sizeof one);
  shifted<<<1, 32>>>(x);
  staged<<<1, 2048>>>(x);
  // CHECK: :[[@LINE-1]]:{{.*}} error: launch of 'staged' fails
  float *scratch = onDevice(sizeof host);
  for (int step = 0; step < 10; ++step) {
    cudaMemcpy(scratch, host, sizeof host, cudaMemcpyHostToDevice);
    scratchOnOldGpus<<<1, 32>>>(x, scratch);
  }
}
#endif
template __global__ void shifted(float *);

constexpr int compiledFor[] = {__CUDA_ARCH_LIST__};
int firstTarget() { return compiledFor[0]; }
