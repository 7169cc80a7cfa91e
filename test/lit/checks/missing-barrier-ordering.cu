// Races that hide behind loops, inputs, warps and asynchronous copies.
// RUN: %check(missing-barrier --arch=sm_80)
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/block/block_reduce.cuh>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

__global__ void afterLoop(float *x, const int *lengths) {
  __shared__ float line[256];
  float sum = INFINITY;
  for (int i = 0; i < lengths[threadIdx.x]; ++i)
    sum = fminf(sum, x[i]);
  line[threadIdx.x] = sum;
  x[threadIdx.x] = line[255 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} reads an element of 'line' that thread {{.*}} writes, with no barrier{{.*}}]
}

__global__ void refilled(float *x, int n) {
  __shared__ float tile[256];
  float sum = 0;
  for (int first = 0; first < n; first += 256) {
    tile[threadIdx.x] = x[first + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < min(256, n - first); ++k)
      sum += tile[k];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: {{warning|error}}: {{.*}}reads an element of 'tile'{{.*}}]
  }
  x[threadIdx.x] = sum;
}

__global__ void secondWord(float *x) {
  __shared__ __align__(16) float words[128];
  if (threadIdx.x < 32)
    reinterpret_cast<float4 *>(words)[threadIdx.x] = {x[0], x[1], x[2], x[3]};
  else
    x[threadIdx.x] = words[(threadIdx.x - 32) * 4 + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 32 reads an element of 'words' that thread 0 writes{{.*}}]
}

__global__ void runTimeBlock(float *x) {
  __shared__ float scale;
  if (threadIdx.x == 0)
    scale = x[0];
  x[threadIdx.x + 1] *= scale;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1024, thread {{.*}} reads an element of 'scale'{{.*}}]
}

__global__ void zeroedLate(const int *x, int *out) {
  __shared__ int total;
  if (threadIdx.x == 0)
    total = 0;
  atomicAdd(&total, x[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} updates an element of 'total' that thread 0 writes{{.*}}]
  __syncthreads();
  *out = total;
}

__global__ void lastWarp(float *x) {
  __shared__ volatile float sums[64];
  sums[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32)
    for (int step = 32; step; step /= 2)
      sums[threadIdx.x] += sums[threadIdx.x + step];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread {{.*}} with no __syncwarp() between them{{.*}}]
}

__global__ void notWaited(float4 *x) {
  __shared__ float4 tile[128];
  __pipeline_memcpy_async(&tile[threadIdx.x], x + threadIdx.x, 16);
  __pipeline_commit();
  __syncthreads();
  x[128 + threadIdx.x] = tile[127 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} before the copy has been waited for{{.*}}]
}

__global__ void oneGroupShort(float4 *x) {
  __shared__ float4 tile[2][128];
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tile[stage][threadIdx.x], x + threadIdx.x, 16);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  x[128 + threadIdx.x] = tile[0][threadIdx.x];
  x[256 + threadIdx.x] = tile[1][threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} before the copy has been waited for{{.*}}]
}

__global__ void afterWarpSum(float *x) {
  __shared__ float sums[8];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  sums[threadIdx.x / 32] = cg::reduce(warp, x[threadIdx.x], cg::plus<float>());
  x[threadIdx.x] = cg::reduce(warp, sums[threadIdx.x % 8], cg::plus<float>());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} reads an element of 'sums'{{.*}}]
}

__global__ void twoSums(float *x) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage scratch;
  float sum = Reduce(scratch).Sum(x[threadIdx.x]);
  float squares = Reduce(scratch).Sum(sum * sum);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'scratch' is used again with no barrier since its last use{{.*}}]
  __syncthreads();
  x[threadIdx.x] = Reduce(scratch).Sum(squares);
}

void run(float *x, int n) {
  afterLoop<<<1, 256>>>(x, (int *)x + 256);
  refilled<<<1, 256>>>(x, n);
  secondWord<<<1, 64>>>(x);
  runTimeBlock<<<1, std::min(n, 1024)>>>(x);
  zeroedLate<<<1, 64>>>((int *)x, (int *)x + 64);
  lastWarp<<<1, 64>>>(x);
  notWaited<<<1, 128>>>((float4 *)x);
  oneGroupShort<<<1, 128>>>((float4 *)x);
  afterWarpSum<<<1, 256>>>(x);
  twoSums<<<1, 256>>>(x);
}
