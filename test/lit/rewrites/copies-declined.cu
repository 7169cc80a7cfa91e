// RUN: %declines
#include <cstdio>
constexpr int Bytes = 1 << 20;

__global__ void apply(float *state, const float *weights) { state[threadIdx.x] += weights[threadIdx.x]; }

int main() {
  static float host[Bytes];
  float *state, *weights;
  fread(host, 1, Bytes, stdin);
  cudaMalloc(&state, Bytes);
  cudaMalloc(&weights, Bytes);
  cudaMemset(state, 0, Bytes);
  cudaError_t status = cudaSuccess;
  for (int step = 0; step < 100; ++step) {
    status = cudaMemcpy(weights, host, Bytes, cudaMemcpyHostToDevice);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}} [redundant-transfer]
    apply<<<1, 256>>>(state, weights);
  }
  return status;
}
