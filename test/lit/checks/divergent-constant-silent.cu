// RUN: %check(divergent-constant)
// CHECK: 3 kernels analysed

__constant__ float weights[1024];

__global__ void sameForAll(float *x) {
  for (int k = 0; k < 100; ++k)
    x[threadIdx.x] += weights[k];
}

__global__ void perWarp(float *x) { x[threadIdx.x] *= weights[threadIdx.x / 32]; }
__global__ void byData(float *x, const int *keys) { x[threadIdx.x] = weights[keys[blockIdx.x]]; }
