// REQUIRES: verify, nvcc, gpu
//
// RUN: not cudamem-lint --verify --all %s | FileCheck %s

#include <cstdlib>

__constant__ float table[64];

__global__ void lookUp(float *out) {
  for (int round = 0; round < 32; ++round)
    out[threadIdx.x] += table[threadIdx.x + round];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 32 passes a request where 1 would do
}

__global__ void reverse(float *values) {
  __shared__ float staged[64];
  staged[threadIdx.x] = values[threadIdx.x];
  values[threadIdx.x] = staged[63 - threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: threads {{.*}} with no barrier between
}

__global__ void shift(float *values) {
  __shared__ float staged[64];
  staged[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[threadIdx.x + 1];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: it touches bytes 4 to 259 of an object of 256
}

// Not called from `main`, whose run its fault would end.
void launchShift(float *values) { shift<<<1, 64>>>(values); }

__global__ void tally(const int *keys, float *out) {
  float counts[32] = {};
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: ptxas gives each thread 128 bytes
  for (int at = 0; at < 64; ++at)
    counts[keys[at * 64 + threadIdx.x] & 31] += 1;
  out[threadIdx.x] = counts[3];
}

__global__ void rows(float **starts) {
  starts[blockIdx.x][threadIdx.x * 32] = 1;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 32 sectors
}

__global__ void increment(float *values) { values[threadIdx.x] += 1; }

int main() {
  float *device, *small, *managed, *pinned, host[64] = {};
  cudaMalloc(&device, 1 << 20);
  cudaMalloc(&small, 128);
  cudaMallocManaged(&managed, 1 << 20);
  cudaMallocHost(&pinned, 256);
  lookUp<<<1, 32>>>(device);
  reverse<<<1, 64>>>(device);
  increment<<<1, 2048>>>(device);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the program's launch fails
  increment<<<dim3(1, 65536), 32>>>(device);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the program's launch fails
  int most;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, most);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed:
  cudaMemcpy(table, host, 64, cudaMemcpyHostToDevice);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed:
  for (int round = 0; round < 8; ++round) {
    managed[0] += 1;
    increment<<<1, 32>>>(managed);
    cudaDeviceSynchronize();
    // CHECK-DAG: confirmed: 8 of 8 launches pulled managed pages
  }
  cudaMemcpy(device, host, 64, cudaMemcpyDeviceToHost);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: cudaMemcpyDeviceToHost is given pageable memory
  cudaMemcpy(small, host, 256, cudaMemcpyHostToDevice);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the copy passes the end of its device buffer by 128
  cudaFree(pinned);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: cudaFree of pinned memory fails
  cudaFree(small);
  cudaMemcpy(host, small, 64, cudaMemcpyDeviceToHost);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: cudaMemcpy is given freed memory
  increment<<<1, 32>>>(host);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the kernel {{fails|is given pageable}}
  return device[0];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the program crashes on this line
}
