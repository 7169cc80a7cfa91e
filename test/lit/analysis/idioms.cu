// Each kernel reaches a stride of 8 floats, or 32 words, by another road.
// RUN: cudamem-lint --by-place --fail-on=never %s -- -std=c++20 | FileCheck %s --implicit-check-not=warning:
#include <cooperative_groups.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

__global__ void bumped(float *p) {
  p += threadIdx.x * 8;
  p[0] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

__global__ void intrinsics(float *out, const float *in) {
  unsigned i = __umul24(threadIdx.x, __umulhi(1u << 31, 16));
  out[threadIdx.x] = __ldcs(&in[i]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} 'in': {{.*}} (8x){{.*}}]
}

__global__ void groups(float *out) {
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  out[(tile.meta_group_rank() * tile.size() + tile.thread_rank()) * 8] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

__global__ void wholeGrid(float *out) {
  out[cg::this_grid().thread_rank() * 8] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

__global__ void copiedIndex(float *out) {
  auto [x, y, z] = threadIdx;
  out[x * 8] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

__global__ void laneRegister(float *out) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[__shfl_xor_sync(~0u, lane, 1) * 8] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

__global__ void halves(__half *out) {
  out[threadIdx.x * 8] = 1.f;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} writing 'out': 16 sectors a request where 2 would do{{.*}}]
}

__global__ void fromTable(float *out) {
  constexpr int strides[] = {1, 8};
  int offsets[2];
  for (int k = 0; k < 2; ++k)
    offsets[k] = threadIdx.x * strides[k];
  out[offsets[1]] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

__global__ void skipping(float *out, int n) {
  if (threadIdx.x >= n)
    goto done;
  switch (blockDim.y) {
  case 1:
    out[threadIdx.x * 8] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
  }
done:;
}

__global__ void asyncCopy(const float4 *in) {
  __shared__ float4 staged[256];
  unsigned to = __cvta_generic_to_shared(&staged[threadIdx.x]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], %2;" ::"r"(to),
               "l"(in + threadIdx.x * 8), "n"(16));
               // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} reading 'in': 32 sectors a request where 16 would do{{.*}}]
}

__global__ void pipelined(const float *in) {
  __shared__ float staged[256];
  __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x * 8], 4);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

__global__ void loadedBase(float *out, const int *starts) {
  for (int i = starts[blockIdx.x] + threadIdx.x; i < starts[blockIdx.x + 1]; i += 256)
    out[i * 8] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

template <class T, int N> struct Accessor {
  T *data;
  const long *strides;
  __device__ auto operator[](long i) const {
    return Accessor<T, N - 1>{data + strides[0] * i, strides + 1};
  }
};
template <class T> struct Accessor<T, 1> {
  T *data;
  const long *strides;
  __device__ T &operator[](long i) const { return data[strides[0] * i]; }
};
struct Tensor {
  float *data;
  long strides[2];
  __device__ auto operator[](long i) const { return Accessor<float, 2>{data, strides}[i]; }
};

__global__ void accessor(Tensor t) {
  t[threadIdx.x][blockIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} writing 't': {{.*}} (8x){{.*}}]
}

__global__ void byArray(float *out, int stride) {
  out[threadIdx.x * stride] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
  // CHECK: note: {{.*}}
  // CHECK: note: launched here with block 96
}

__global__ void byWrapper(float *out, int stride) {
  out[threadIdx.x * stride] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
  // CHECK: note: {{.*}}
  // CHECK: note: launched here with block 160
}

template <class... Expected, class... Given>
void launch(void (*kernel)(Expected...), dim3 blockDim, Given &&...arguments) {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = blockDim;
  cudaLaunchKernelEx(&config, kernel, arguments...);
}

void run(float *out) {
  accessor<<<1, 32>>>({out, {8, 1}});
  int stride = 8;
  void *arguments[] = {&out, &stride};
  dim3 blocks[] = {96, 160};
  cudaLaunchKernel((void *)byArray, 1, blocks[0], arguments);
  launch(byWrapper, blocks[1], out, 8L);
}
