// RUN: %check(missing-barrier)
// RUN: cudamem-lint --fail-on=never --checks=data-race %s | FileCheck %s --check-prefix=RACE
#include <cub/block/block_reduce.cuh>

// No launch is in sight, but these adapt to their block and have a barrier.
__global__ void reused(float *out, const float *in) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float last = sums[blockDim.x - 1];
  sums[threadIdx.x] = last * in[threadIdx.x];
  // CHECK: warning: {{.*}}'sums'{{.*}}, if a block has over one warp [missing-barrier]
  __syncthreads();
  out[threadIdx.x] = sums[0];
}

__global__ void guarded(float *out, const float *in) {
  extern __shared__ float kept[];
  kept[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = kept[blockDim.x - 1];
}

// It may be meant for one warp.
__global__ void oneWarp(float *out) {
  __shared__ float few[1024];
  few[threadIdx.x] = out[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = few[blockDim.x - 1];
}

// What follows a collective is compared again.
__global__ void total(float *out) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  __shared__ float sum, before[128];
  before[threadIdx.x] = out[threadIdx.x];
  float own = Reduce(storage).Sum(out[threadIdx.x]);
  if (threadIdx.x == 0)
    sum = own;
  out[threadIdx.x] = sum + before[127 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'sum'{{.*}} [missing-barrier]
}

// Only the first thread has the sum.
__global__ void everyThread(float *out) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  __shared__ float sum;
  sum = Reduce(storage).Sum(out[threadIdx.x]);
  // RACE: :[[@LINE-1]]:{{.*}} warning: {{.*}}'sum' that thread 0 also writes
  __syncthreads();
  out[threadIdx.x] = sum;
}

void run(float *out) {
  total<<<1, 128>>>(out);
  everyThread<<<1, 128>>>(out);
}
