// RUN: %check(missing-barrier)
// CHECK: 8 kernels analysed
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ void wait(cg::thread_group group) { group.sync(); }
__device__ void unseen();

__global__ void synchronised(float *x) {
  __shared__ float line[256];
  line[threadIdx.x] = x[threadIdx.x];
  wait(cg::this_thread_block());
  x[threadIdx.x] = line[255 - threadIdx.x];
}

__global__ void withinWarp(float *x) {
  __shared__ float line[256];
  line[threadIdx.x] = x[threadIdx.x];
  __syncwarp();
  x[threadIdx.x] = line[threadIdx.x ^ 31];
}

__global__ void doubleBuffered(float *x, int n) {
  __shared__ float tile[2][256];
  float sum = 0;
  for (int step = 0, side = 0; step < n; ++step, side ^= 1) {
    tile[side][threadIdx.x] = x[step * 256 + threadIdx.x];
    __syncthreads();
    sum += tile[side][255 - threadIdx.x];
  }
  x[threadIdx.x] = sum;
}

__global__ void sameValue(float *x) {
  __shared__ float scale;
  scale = 2;
  x[threadIdx.x] *= scale;
}

__global__ void raisedTwice(float *x) {
  __shared__ int flag;
  if (threadIdx.x < 32)
    flag = 1;
  if (threadIdx.x >= 224)
    flag = 1;
  __syncthreads();
  x[threadIdx.x] = flag;
}

__global__ void atomics(float *x) {
  __shared__ float total;
  atomicAdd(&total, x[threadIdx.x]);
}

__global__ void inCallee(float *x) {
  __shared__ float line[256];
  line[threadIdx.x] = x[threadIdx.x];
  unseen();
  x[threadIdx.x] = line[255 - threadIdx.x];
}

// It is correct when launched with one warp.
__global__ void unknownBlock(float *x) {
  __shared__ float line[32];
  line[threadIdx.x % 32] = x[threadIdx.x];
  x[threadIdx.x] = line[0];
}

void run(float *x) {
  synchronised<<<1, 256>>>(x);
  withinWarp<<<1, 256>>>(x);
  doubleBuffered<<<1, 256>>>(x, 1000);
  sameValue<<<1, 256>>>(x);
  raisedTwice<<<1, 256>>>(x);
  atomics<<<1, 256>>>(x);
  inCallee<<<1, 256>>>(x);
}
