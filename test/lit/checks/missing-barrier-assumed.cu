// RUN: %check(missing-barrier)
#include <cub/block/block_reduce.cuh>

// No launch is in sight, but these adapt to their block and have a barrier.
__global__ void reused(float *out, const float *in) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  float last = sums[blockDim.x - 1];
  sums[threadIdx.x] = last * in[threadIdx.x];
  // CHECK: warning: {{.*}}'sums'{{.*}}, if a block has over one warp [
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

// Only the first thread has the sum.
__global__ void total(float *out) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  __shared__ float sum;
  sum = Reduce(storage).Sum(out[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:{{.*}}'sum'{{.*}} [
  __syncthreads();
  out[threadIdx.x] = sum;
}
void run(float *out) { total<<<1, 128>>>(out); }
