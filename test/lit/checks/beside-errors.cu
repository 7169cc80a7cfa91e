// An error in one function leaves the runs that do not enter it whole.
// RUN: not cudamem-lint --checks=out-of-bounds,memory-leak %s 2>&1 | FileCheck %s --implicit-check-not=warning:

__global__ void clear(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1025, {{.*}} writes element{{.*}}]
}
void sound(int n) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  clear<<<(n + 255) / 256, 256>>>(x);
  cudaFree(x);
}

void release(float *x) { Unknown(x).free(); }
// CHECK: error: host code in 'release' was not analysed

void throughDamage() {
  float *x;
  cudaMalloc(&x, 4096);
  release(x);
}
