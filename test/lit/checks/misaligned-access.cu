// RUN: %check(misaligned-access --arch=sm_80)

__global__ void shifted(float *x) {
  reinterpret_cast<float4 *>(x + 1)[threadIdx.x] = {};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 0 of block 0 writes 16 bytes at byte 4 of 'x', which is no multiple of 16{{.*}}]
}

__global__ void paddedTile(float4 *out) {
  __shared__ float tile[32][33];
  out[threadIdx.x] = *reinterpret_cast<float4 *>(tile[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 1 of block 0 reads 16 bytes at byte 132 of 'tile'{{.*}}]
  // CHECK: note: its addresses are off by different amounts
}

__global__ void carved(int count) {
  extern __shared__ float floats[];
  reinterpret_cast<double *>(floats + count)[threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'count' = 1025, thread 0 of block 0 writes 8 bytes at byte 4,100 of dynamic shared memory{{.*}}]
}

__global__ void copied(const float *in) {
  __shared__ __align__(16) float tile[256];
  unsigned to = __cvta_generic_to_shared(tile + threadIdx.x * 4 + 2);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(in + threadIdx.x * 4));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 0 of block 0 writes 16 bytes at byte 8 of 'tile'{{.*}}]
}

__global__ void second(float4 *part) {
  part[threadIdx.x] = {};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'count' = 1025, thread 0 of block 0 writes 16 bytes at byte 4,100 of 'part'{{.*}}]
}

__global__ void rows(const float *x, float4 *out, int columns, int pitch) {
  if (threadIdx.x < columns / 4)
    out[0] = reinterpret_cast<const float4 *>(x + blockIdx.x * pitch)[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'columns' = 1025, thread 0 of block 7 reads 16 bytes at byte 28,812 of 'x'{{.*}}]
}

// The caller may have placed it so.
__global__ void halo(float *x) {
  reinterpret_cast<float4 *>(x + 3)[threadIdx.x] = {};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: thread 0 of block 0 writes 16 bytes at byte 12 of 'x'{{.*}}]
}

__global__ void neverLaunched(float4 *out) {
  __shared__ float tile[256][5];
  out[threadIdx.x] = *reinterpret_cast<float4 *>(tile[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 1 of block 0 reads 16 bytes at byte 20 of 'tile', {{.*}} assuming blocks are 256{{.*}}]
}

void fixedSizes(float *callers) {
  float *x;
  cudaMalloc(&x, 4096);
  shifted<<<1, 32>>>(x);
  paddedTile<<<1, 32>>>((float4 *)x);
  copied<<<1, 32>>>(x);
  halo<<<1, 32>>>(callers);
}

void scratch(int count) {
  float *x;
  cudaMalloc(&x, count * sizeof(float) + 512);
  second<<<1, 32>>>(reinterpret_cast<float4 *>(x + count));
  carved<<<1, 32, count * sizeof(float) + 256>>>(count);
}

void padding(float4 *out, int columns) {
  float *x;
  cudaMalloc(&x, 8 * (columns + 4) * sizeof(float));
  rows<<<8, 32>>>(x, out, columns, columns + 4);
}
