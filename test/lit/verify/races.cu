// REQUIRES: verify, nvcc, gpu
//
// RUN: not cudamem-lint --verify --arch=sm_80 %s | FileCheck %s --implicit-check-not=refuted

#include <algorithm>
#include <cuda_pipeline.h>

__global__ void zeroedLate(const int *x, int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0;
  atomicAdd(&total, x[threadIdx.x]);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: threads 0 and {{.*}} with no barrier between
  __syncthreads();
  if (threadIdx.x == 0)
    *out = total;
}

__global__ void afterLongLoop(float *x) {
  __shared__ volatile float line[64];
  float sum = 0;
  for (int i = 0; i < 100000; ++i)
    sum += x[64 + i];
  line[threadIdx.x] = sum;
  x[threadIdx.x] = line[63 - threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: threads {{.*}} with no barrier between
}

__global__ void runTimeBlock(float *x) {
  __shared__ float scale;
  if (threadIdx.x == 0)
    scale = x[0];
  x[threadIdx.x + 1] *= scale;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: threads 0 and {{.*}} with no barrier between
}

__global__ void waitedAlone(float4 *x) {
  __shared__ float4 tile[128];
  __pipeline_memcpy_async(&tile[threadIdx.x], x + threadIdx.x, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  x[128 + threadIdx.x] = tile[127 - threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread
}

__global__ void notWaited(float4 *x) {
  __shared__ float4 tile[128];
  __pipeline_memcpy_async(&tile[threadIdx.x], x + threadIdx.x, 16);
  __pipeline_commit();
  __syncthreads();
  x[128 + threadIdx.x] = tile[127 - threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread {{.*}} copy to it may be pending
}

__global__ void oneGroupShort(float4 *x) {
  __shared__ float4 tile[2][128];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tile[stage][threadIdx.x], x + threadIdx.x, 16);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  for (int stage = 0; stage < 2; ++stage)
    x[128 * (stage + 1) + threadIdx.x] = tile[stage][threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread {{[0-9]+}} accesses byte {{(2048|2560|3072|3584)}} while
}

__global__ void lastWarp(float *x) {
  __shared__ volatile float sums[64];
  sums[threadIdx.x] = x[threadIdx.x];
  sums[threadIdx.x + 32] = 0;
  __syncwarp();
  for (int step = 16; step; step /= 2) {
    sums[threadIdx.x] += sums[threadIdx.x + step];
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: threads {{.*}} with no __syncwarp()
    __syncwarp();
  }
}

__global__ void sum(const float *x, float *total) {
  *total += x[threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: threads {{.*}} both access byte 0
}

__global__ void sumOfBlocks(const float *x, float *total) {
  if (threadIdx.x == 0)
    total[0] = total[0] + x[blockIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 0 of one block and thread 0 of another
}

__global__ void counted(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  ++count;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: threads {{.*}} both access byte 0
  __syncthreads();
  if (threadIdx.x == 0)
    *out = count;
}

__global__ void winner(int *out) {
  *out = threadIdx.x;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: threads {{.*}} with no __syncwarp()
}

__global__ void inPlace(float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float next = x[i + 1];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 0 of one block and thread 63 of another both access byte 256
  __syncthreads();
  x[i] = next;
}

void run(float *x, float *total, int *out, int n) {
  zeroedLate<<<1, 64>>>(out + 1, out);
  afterLongLoop<<<1, 64>>>(x);
  runTimeBlock<<<1, std::min(n, 1024)>>>(x);
  waitedAlone<<<1, 128>>>((float4 *)x);
  notWaited<<<1, 128>>>((float4 *)x);
  oneGroupShort<<<1, 128>>>((float4 *)x);
  lastWarp<<<1, 32>>>(x);
  sum<<<1, 64>>>(x, total);
  sumOfBlocks<<<4, 64>>>(x, total);
  counted<<<1, 64>>>(out);
  winner<<<1, 32>>>(out);
  inPlace<<<4, 64>>>(x);
}
