// RUN: %rewrites
#include <cstdio>
#include <cstdlib>
#define CHECKED(call) do { if (call) exit(1); } while (0)
constexpr int Bytes = 1 << 20;

__global__ void apply(float *state, const float *weights) { state[threadIdx.x] += weights[threadIdx.x]; }

int main(int, char **words) {
  float *host = (float *)malloc(Bytes), *state, *weights;
  fread(host, 1, Bytes, stdin);
  cudaMalloc(&state, Bytes);
  cudaMalloc(&weights, Bytes);
  cudaMemcpy(state, host, Bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(weights, state, Bytes, cudaMemcpyDeviceToDevice);
  fread(host, 1, Bytes, stdin);
  int steps = atoi(words[1]);
  for (int step = 0; step < steps; ++step) {
    CHECKED(cudaMemcpy(weights, host, Bytes, cudaMemcpyHostToDevice));
    apply<<<1, 256>>>(state, weights);
  }
  // CHECK: if (steps > 0) {
  // CHECK-NEXT: CHECKED(cudaMemcpy(weights, host, Bytes, cudaMemcpyHostToDevice));
  // CHECK-NEXT: }
  // CHECK-NEXT: for (int step = 0; step < steps; ++step) {
  // CHECK-NEXT: apply<<<
  cudaMemcpy(host, state, Bytes, cudaMemcpyDeviceToHost);
  fwrite(host, 1, Bytes, stdout);
  cudaMemcpy(host, state, Bytes, cudaMemcpyDeviceToHost);
  fwrite(host, 1, Bytes, stderr);
  // CHECK: fwrite(host, 1, Bytes, stdout);
  // CHECK-NEXT: fwrite(host, 1, Bytes, stderr);
  cudaFree(state);
  cudaFree(weights);
}
