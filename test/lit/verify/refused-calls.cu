// REQUIRES: verify, nvcc, gpu
//
// RUN: not cudamem-lint --verify %s | FileCheck %s

#include <cstdlib>

__constant__ float table[16];

__global__ void fill(float *out) { out[threadIdx.x] = table[0]; }

// Not called from `main`, so the probe's own launch decides.
void launchNothing(float *out) {
  fill<<<0, 32>>>(out);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: a launch with this grid fails
  fill<<<1, 0>>>(out);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: a launch of 0 threads a block fails
}

int main() {
  float *host = (float *)calloc(4096, 1), *device;
  cudaMalloc(&device, 4096);
  cudaMemset(host, 0, 4096);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} {{confirmed: cudaMemset fails|this GPU reaches host memory}}
  cudaMemcpyToSymbol(&table, host, 64);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: cudaMemcpyToSymbol fails with cudaErrorInvalidSymbol
  cudaMemcpy2D(device, 16, host, 16, 64, 16, cudaMemcpyHostToDevice);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: cudaMemcpy2D fails with cudaErrorInvalidPitchValue
  cudaMemset2D(device, 512, 0, 512, 64);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the fill passes the end of its device buffer by 28672
  fill<<<0, 32>>>(device);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the program's launch fails
  cudaFree(device + 4);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: cudaFree of device memory fails
  cudaDeviceReset();
  fill<<<1, 32>>>(device);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: cudaLaunchKernel is given freed memory
}
