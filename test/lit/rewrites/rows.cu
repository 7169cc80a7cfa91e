// RUN: %rewrites
// CHECK: #include <cooperative_groups.h>
// CHECK-NEXT: #include <cooperative_groups/reduce.h>
// CHECK-NEXT: #define N
#define N 2048

__global__ void product(float *y, const float *a, const float *x, int rows) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j;
  if (i < rows)
    for (j = 0; j < N; j++)
      y[i] += a[i * N + j] * x[j];
  // CHECK: const auto warp = cooperative_groups::coalesced_threads();
  // CHECK-NEXT: auto y_total = y[i];
  // CHECK: const auto owner_i = warp.shfl(i, owner);
  // CHECK: for (j = int(warp.thread_rank()); j < N; j += int(warp.size()))
  // CHECK-NEXT: y_part += a[owner_i * N + j] * x[j];
  // CHECK: y[i] = y_total;
}

__global__ void scale(float *out, const float *in, const float *factors) {
  int warp = blockIdx.x * blockDim.x + threadIdx.x;
  float factor = factors[warp];
#pragma unroll 4
  for (int k = 1; k < N; ++k) {
    float value = in[warp * N + k];
    out[warp * N + k] = value * factor;
  }
  // CHECK-NOT: unroll 4
  // CHECK: warp2.sync();
  // CHECK: for (int k = (1) + int(warp2.thread_rank());
  // CHECK: out[owner_warp * N + k] = value * owner_factor;
}

void run(float *y, const float *a, const float *x) {
  product<<<1024, 256>>>(y, a, x, 1024 * 256);
  scale<<<1024, 256>>>(y, a, x);
}
