// RUN: %check(out-of-bounds)

// Each item has a row of the block, and the buffers' sizes are the caller's.
__global__ void unguarded(float *out, int rows) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  out[row * 32 + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} warning: with 'rows' = {{.*}} writes 'out' for an item past {{.*}}]
}
void clear(float *out, int rows) { unguarded<<<(rows + 7) / 8, dim3(32, 8)>>>(out, rows); }

__global__ void guarded(float *out, int rows) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row < rows)
    out[row * 32 + threadIdx.x] = 0;
}
void clearSafely(float *out, int rows) { guarded<<<(rows + 7) / 8, dim3(32, 8)>>>(out, rows); }

__global__ void perBlock(float *out, int rows) { atomicAdd(out + blockIdx.x, rows); }
void count(float *out, int rows) { perBlock<<<(rows + 7) / 8, dim3(32, 8)>>>(out, rows); }
