// RUN: cudamem-lint --fail-on=never --checks=-memory-leak %s \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// RUN: cudamem-lint --fail-on=never --checks=-memory-leak %s -- -DOWN_NEW | FileCheck %s --check-prefix=NEW --implicit-check-not=HMM
// NEW: kernels analysed
// What the runtime accepts and refuses, as an H200 with CUDA 13 does.
#include <cstdlib>
#include <memory>

__constant__ float table[16];
__global__ void touch(float *x) { x[threadIdx.x] = table[0]; }
static __global__ void staged(float *x) { extern __shared__ float s[]; s[threadIdx.x] = *x; }
static float *onDevice() { float *p; cudaMalloc(&p, 4096); return p; }

void refused() {
  float *host = (float *)malloc(4096), *x = onDevice();
  cudaMemset(host, 0, 4096);
  // CHECK: :[[@LINE-1]]:{{.*}} error: 'cudaMemset' cannot set 'host'
  cudaMemcpyToSymbol(&table, host, 64);
  // CHECK: :[[@LINE-1]]:{{.*}} error: 'cudaMemcpyToSymbol' is given the address of 'table'
  cudaMemcpy2D(x, 16, host, 64, 64, 16, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} rows of 64 bytes do not fit the pitch of 'x'
  cudaMemset2D(x, 512, 0, 512, 64);
  // CHECK: :[[@LINE-1]]:{{.*}} error: 'cudaMemset2D' writes up to byte 32,768
  touch<<<100 / 256, 256>>>(x);
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} its grid has no blocks
  touch<<<1, 0>>>(x);
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} its block has no threads
  cudaFree(x + 4);
  // CHECK: :[[@LINE-1]]:{{.*}} error: 'cudaFree' is given a pointer into 'x'
  cudaHostRegister(host, 4096, 0);
  cudaFreeHost(host);
  // CHECK: :[[@LINE-1]]:{{.*}} error: 'cudaFreeHost' cannot free 'host'
}

void accepted() {
  float host[1024], *x = onDevice();
  cudaMemcpy(host, x, 0, cudaMemcpyHostToDevice);
  cudaMemcpy2D(x, 0, host, 0, 64, 1, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol((const void *)table, host, 64);
  cudaKernel_t handle;
  cudaGetKernel(&handle, staged);
  cudaKernelSetAttributeForDevice(handle, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536, 0);
  staged<<<1, 32, 65536>>>(x);
}

void askingAboutAKernel() {
  cudaLaunchConfig_t config = {.gridDim = 1, .blockDim = 2048};
  int most;
  cudaOccupancyMaxPotentialClusterSize(&most, touch, &config);
  cudaLaunchKernelEx(&config, touch, onDevice());
  // CHECK: :[[@LINE-1]]:{{.*}} error: launch of 'touch' fails
}

void reset() {
  float *x = onDevice(), *pooled;
  cudaMallocAsync(&pooled, 4096, 0);
  cudaDeviceReset();
  touch<<<1, 32>>>(pooled);
  touch<<<1, 32>>>(x);
  // CHECK: :[[@LINE-1]]:{{.*}} error: 'touch' uses 'x' after it was freed
  cudaFree(x);
}

void pools(cudaMemPool_t given) {
  cudaMemPoolProps props = {};
  props.allocType = cudaMemAllocationTypePinned;
  props.location.type = cudaMemLocationTypeHostNuma;
  cudaMemPool_t onHost, onGpu;
  cudaMemPoolCreate(&onHost, &props);
  props.location.type = cudaMemLocationTypeDevice;
  cudaMemPoolCreate(&onGpu, &props);
  float *a, *b, *c;
  cudaMallocFromPoolAsync(&a, 4096, onHost, 0);
  cudaMallocFromPoolAsync(&b, 4096, given, 0);
  cudaMallocFromPoolAsync(&c, 4096, onGpu, 0);
  a[0] = b[0] = 1;
  c[0] = 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: host code dereferences 'c'
  cudaFreeAsync(a, 0);
}

void searchForABlock(float *x) {
  for (int threads = 2048; threads; threads /= 2) {
    touch<<<1, threads>>>(x);
    if (cudaGetLastError() == cudaSuccess) break;
  }
}
void onlyReportsTheFailure(float *x) {
  touch<<<1, 2048>>>(x);
  // CHECK: :[[@LINE-1]]:{{.*}} error: launch of 'touch' fails
  if (cudaGetLastError() != cudaSuccess) abort();
}

void afterAskingForHmm() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (device.pageableMemoryAccess) touch<<<1, 32>>>((float *)malloc(128));
}

static void *managed(size_t bytes) { void *p; cudaMallocManaged(&p, bytes); return p; }
struct Managed { void *operator new(size_t bytes) { return managed(bytes); } void operator delete(void *p) { cudaFree(p); } };
struct State : Managed { float values[32]; };
void ownNew() { touch<<<1, 32>>>(std::make_unique<State>()->values); }
#ifdef OWN_NEW
void *operator new[](size_t bytes) { return managed(bytes); }
void globalNew() { touch<<<1, 32>>>(new float[32]); }
#endif

void pagesApart() {
  float *x = (float *)managed(8 << 20);
  for (int step = 0; step < 100; ++step) {
    touch<<<1, 256>>>(x);
    cudaDeviceSynchronize();
    x[1 << 20] += 1;
  }
}
