// Code that would run for ever, or that C++ leaves undefined, still gets a result.
// RUN: cudamem-lint --fail-on=never %s | FileCheck %s --implicit-check-not=warning: --implicit-check-not='not analysed'

__device__ int deeper(int n) { return deeper(n + 1) + deeper(n + 2); }
int hostDeeper(int n) { return hostDeeper(n + 1) + hostDeeper(n + 2); }

__global__ void endless(float *x) {
  while (true)
    x[threadIdx.x] = 0;
}

__global__ void backward(float *x) {
again:
  x[threadIdx.x] = 0;
  goto again;
}

__global__ void recursive(float *x) { x[deeper(threadIdx.x)] = 0; }

__global__ void billions(float *x) {
  for (long a = 0; a < 1000000000; ++a)
    for (long b = 0; b < 1000000000; ++b)
      for (long c = 0; c < 1000000000; ++c)
        x[threadIdx.x * 8] = 0;
        // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} (8x){{.*}}]
}

__device__ char vast[1L << 40];

__global__ void vastArrays(float *x) {
  int own[1L << 40] = {1};
  x[own[0] * threadIdx.x] = vast[threadIdx.x];
}

__global__ void undefined(float *x, int zero, int big, long least) {
  x[threadIdx.x / zero] = 0;
  x[threadIdx.x % zero] = 0;
  x[threadIdx.x << big] = 0;
  x[least / (zero - 1) + threadIdx.x] = 0;
  x[(long)(1e30f * big) * threadIdx.x] = 0;
}

int main() {
  static float huge[1L << 40] = {1};
  undefined<<<dim3(2147483647, 65535, 65535), 32>>>(nullptr, 0, 99, 1L << 63);
  endless<<<0, 0>>>(nullptr);
  for (long i = 0; i < 1000000000; ++i)
    huge[i] = hostDeeper(i);
  for (;;)
    cudaDeviceSynchronize();
}
// CHECK: 6 kernels analysed
