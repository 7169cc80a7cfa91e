// REQUIRES: verify, nvcc, gpu
//
// With no arguments the program is right, so each finding needs a run of its own.
//
// RUN: not cudamem-lint --verify %s | FileCheck %s
//
// The user's command has other inputs, and refutes nothing.
//
// RUN: nvcc -g %s -o %t
// RUN: not cudamem-lint --verify --verify-program=%t %s \
// RUN:   | FileCheck %s --check-prefix=OTHER --implicit-check-not=refuted

#include <cstdlib>

__constant__ float weights[64];

__global__ void clear(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = weights[0];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: it touches bytes
  // OTHER-DAG: :[[@LINE-2]]:{{.*}} confirmed: it touches bytes
}

__global__ void idle() {}

__global__ void stage() {
  extern __shared__ float staged[];
  staged[threadIdx.x] = 0;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 256;
  int threads = argc > 2 ? atoi(argv[2]) : 256;
  if (n < 1 || threads < 1 || threads > 2048)
    return 1;
  idle<<<1, threads>>>();
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the program's launch fails
  // OTHER-DAG: :[[@LINE-2]]:{{.*}} confirmed: a launch of {{[0-9]+}} threads a block fails
  stage<<<1, 1, threads * 64>>>();
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the program's launch fails with {{.*}} after opting in it succeeds
  // OTHER-DAG: :[[@LINE-2]]:{{.*}} confirmed: a launch with {{[0-9]+}} bytes fails
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  if (argc > 1)
    cudaMemset(x, 0, n * sizeof(double));
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the fill passes the end
  // OTHER-DAG: :[[@LINE-2]]:{{.*}} inconclusive: {{.*}} did not have the finding's inputs
  clear<<<(n + 255) / 256, 256>>>(x);
  cudaFree(x);
}
