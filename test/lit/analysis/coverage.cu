// RUN: cudamem-lint --checks=-uninitialised-memory --coverage %s | FileCheck %s
// RUN: cudamem-lint --checks=-uninitialised-memory %s | FileCheck %s --check-prefix=SUMMARY
// RUN: cudamem-lint --checks=-uninitialised-memory --coverage --format=json %s | FileCheck %s --check-prefix=JSON
// SUMMARY: no findings; {{.*}}; judged in full: 3 of 7 launches, 3 of 6 copies, 1 of 2 barriers (most often, {{.*}}; see --coverage)
// JSON: "gap": "kernel-elsewhere"
// JSON: "launches": {
// JSON-NEXT: "judged": 3,
// JSON-NEXT: "all": 7
#include <cstdlib>

__global__ void flip(float *x) {
  __shared__ float s[64];
  s[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = s[63 - threadIdx.x];
}
__global__ void neverLaunched(float *x) { __shared__ float s[1024]; s[threadIdx.x] = *x; __syncthreads(); }
__global__ void upTo(float *x, int n) { if (int i = threadIdx.x; i < n) x[i] = 0; }
__global__ void elsewhere(float *x);

int main(int, char **argv) {
  int n = atoi(argv[1]);
  float host[64] = {}, *x, *y, *other = (float *)calloc(n, 1);
  cudaMalloc(&x, sizeof host);
  cudaMalloc(&y, n);
  int data = argv[2][0];
  flip<<<1, 64>>>(x);
  // Inputs are given values.
  upTo<<<1, n>>>(x, 3);
  upTo<<<1, 64>>>(x, n / 64);
  // CHECK:      launches
  // CHECK-NEXT: 3 judged in full
  if (sizeof(long) == 3) flip<<<1, 64>>>(x);
  // CHECK-NEXT: 1 no run reached it
  // CHECK-NEXT: coverage.cu:[[@LINE-2]]:
  elsewhere<<<1, 64>>>(x);
  // CHECK-NEXT: 1 the kernel's definition was not found
  // CHECK-NEXT: coverage.cu:[[@LINE-2]]:
  upTo<<<1, data>>>(x, 3);
  // CHECK-NEXT: 1 the block or grid is known only at run time
  // CHECK-NEXT: coverage.cu:[[@LINE-2]]:
  upTo<<<1, 64>>>(x, data);
  // CHECK-NEXT: 1 a size or an index is known only at run time
  // CHECK-NEXT: coverage.cu:[[@LINE-2]]:

  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
  cudaMemcpy(y, other, n, cudaMemcpyHostToDevice);
  cudaMemcpy(y, other, n / 2, cudaMemcpyHostToDevice);
  // CHECK-NEXT: copies
  // CHECK-NEXT: 3 judged in full
  cudaMemcpy3DPeerParms volume = {};
  cudaMemcpy3DPeer(&volume);
  // CHECK-NEXT: 1 the call has no model
  // CHECK-NEXT: coverage.cu:[[@LINE-2]]:
  cudaMemcpy(y, argv[2], 4, cudaMemcpyHostToDevice);
  // CHECK-NEXT: 1 a pointer's buffer is not known
  // CHECK-NEXT: coverage.cu:[[@LINE-2]]:
  cudaMemcpy(x, y, data, cudaMemcpyDeviceToDevice);
  // CHECK-NEXT: 1 a size or an index is known only at run time
  // CHECK-NEXT: coverage.cu:[[@LINE-2]]:
}
// CHECK-NEXT: barriers
// CHECK-NEXT: 1 judged in full
// CHECK-NEXT: 1 the block or grid is known only at run time
