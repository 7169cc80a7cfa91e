// RUN: %check(bank-conflict)
#include <mma.h>

__global__ void bitReversed(double *out) {
  __shared__ double points[1024];
  points[__brev(threadIdx.x) >> 22] = out[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 16-way bank conflict writing 'points'{{.*}}]
  // CHECK: note: a gap of 1 after every 64 elements, as in `i + i / 64`, removes
}

// The remedy has to cure both accesses.
__global__ void interleaved(double *out) {
  __shared__ double sums[128];
  sums[threadIdx.x * 4 + threadIdx.y] = out[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 4-way bank conflict writing 'sums'{{.*}}]
  // CHECK: note: a gap of 1 after every 16 elements
  __syncthreads();
  for (int part = 1; part < 4 && !threadIdx.y; ++part)
    out[threadIdx.x] += sums[threadIdx.x * 4 + part];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 2-way bank conflict reading 'sums'{{.*}}]
}

struct Stage { float keys[32][32], query[32]; };

__global__ void member(float *out) {
  __shared__ Stage stage;
  float score = 0;
  for (int d = 0; d < 32; ++d)
    score += stage.keys[threadIdx.x][d];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 8-way bank conflict reading 'stage.keys'{{.*}}]
    // CHECK: note: the compiler can fuse it with its neighbours into 16-byte accesses
    // CHECK: note: rows of 36 elements remove the conflict
  out[threadIdx.x] = score;
}

// Only the first round's operands are neighbours, so they are never fused.
__global__ void tree(double *out) {
  __shared__ double sums[512];
  for (int gap = 1; gap < 512; gap *= 2) {
    if (int i = 2 * gap * threadIdx.x; i < 512)
      out[threadIdx.x] = sums[i] +
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 16-way bank conflict reading 'sums'{{.*}}]
                         sums[i + gap];
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 16-way bank conflict reading 'sums'{{.*}}]
    __syncthreads();
  }
}

struct Slot { float value, rest[15]; };

__global__ void records(float *out) {
  __shared__ Slot slots[32];
  slots[threadIdx.x].value = *out;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 16-way bank conflict writing 'slots'{{.*}}]
  // CHECK: note: adding 4 bytes to each 'Slot' removes the conflict
}

// Rows of 66 would do for the store, but not for wmma.
__global__ void matrix(half *out) {
  __shared__ half tile[32][64];
  tile[threadIdx.x][0] = out[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 32-way bank conflict writing 'tile'{{.*}}]
  // CHECK: note: no small padding
  nvcuda::wmma::fragment<nvcuda::wmma::matrix_a, 16, 16, 16, half, nvcuda::wmma::row_major> part;
  load_matrix_sync(part, &tile[0][0], 64);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 8-way bank conflict reading 'tile'{{.*}}]
}

void run(double *doubles, float *floats) {
  bitReversed<<<1, 1024>>>(doubles);
  interleaved<<<1, dim3(32, 4)>>>(doubles);
  tree<<<1, 512>>>(doubles);
  member<<<1, 32>>>(floats);
}
