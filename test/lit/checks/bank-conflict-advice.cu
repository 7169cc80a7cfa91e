// Advice is in the array's own type, and is given wherever a layout helps.
// RUN: %check(bank-conflict)
#include <cuda_fp16.h>

__device__ uint4 loadMatrices(const half *row) {
  unsigned at = __cvta_generic_to_shared(row);
  uint4 r;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w) : "r"(at));
  return r;
}

__global__ void flatHalves(uint4 *out) {
  extern __shared__ __align__(16) half s[];
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: note: a gap of 8 after every 64 elements, as in `i + i / 64 * 8`, removes the conflict
  out[threadIdx.x] = *reinterpret_cast<uint4 *>(&s[threadIdx.x * 64]);
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: {{.*}} 8-way {{.*}}]
}

__global__ void shortRows(const uint4 *in, uint4 *out) {
  __shared__ __align__(16) half s[16][16];
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: note: with rows of 16 elements, using column `c ^ (r / 4 % 2 * 8)`
  int lane = threadIdx.x;
  *reinterpret_cast<uint4 *>(&s[lane / 2][lane % 2 * 8]) = in[lane];
  __syncthreads();
  out[lane] = loadMatrices(&s[lane % 16][lane / 16 * 8]);
  // CHECK-DAG: 2-way {{.*}}]
}

__global__ void tree(int *out) {
  __shared__ int sums[8192];
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: note: a gap of 1 after every 32 elements, as in `i + i / 32`, cuts it to 1.5x
  for (int live = 1024, step = 4; live; live /= 2, step *= 2)
    if (threadIdx.x < live)
      *out += sums[step * (2 * threadIdx.x + 2) - 1];
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: {{.*}} 32-way {{.*}}]
}

void run(uint4 *data, int *out) {
  flatHalves<<<1, 32, 8192>>>(data);
  shortRows<<<1, 32>>>(data, data);
  tree<<<1, 1024>>>(out);
}
