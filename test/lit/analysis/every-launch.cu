// RUN: cudamem-lint --fail-on=never %s | FileCheck %s --implicit-check-not=error:
// A fault is found however many sound launches and calls come before it.
#include <cstdlib>
#include <utility>

static float *onDevice(int count) { float *p; cudaMalloc(&p, count * sizeof(float)); return p; }

__global__ void fill(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 1; }
// CHECK: :[[@LINE-1]]:{{.*}} error: thread 255 of block 15
void manyFromOneLine() {
  for (int blocks = 1; blocks <= 16; ++blocks)
    fill<<<blocks, 256>>>(onDevice(blocks * 256 - (blocks == 16)));
}

template <int I> __global__ void instance(float *x) {
  __shared__ float s[64];
  s[threadIdx.x] = I;
  if (I != 38) __syncthreads();
  x[blockIdx.x * 64 + threadIdx.x + (I == 39)] = s[63 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{.*}} error: thread 63 of block 7 {{.*}}[out-of-bounds]
  // CHECK: :[[@LINE-2]]:{{.*}} error: {{.*}}[missing-barrier]
}
template <int... I> void launchEach(std::integer_sequence<int, I...>) { ((instance<I><<<8, 64>>>(onDevice(512))), ...); }
void manyInstances() { launchEach(std::make_integer_sequence<int, 40>()); }

__global__ void deep(float *x) { x[threadIdx.x] = 1; }
// CHECK: :[[@LINE-1]]:{{.*}} error: thread 31 of block 0
template <int Depth> void passOn(float *x) {
  if constexpr (Depth) passOn<Depth - 1>(x); else deep<<<1, 32>>>(x);
}
void longChain() { passOn<200>(onDevice(31)); }

__global__ void clear(float *x, int n) { if (int i = threadIdx.x; i < n) x[i] = 0; }
// CHECK: :[[@LINE-1]]:{{.*}} error: thread 1000 of block 0
void knownAfterUnknown() {
  float *x = onDevice(1000);
  clear<<<1, 1024>>>(x, rand());
  clear<<<1, 1024>>>(x, 1024);
}
