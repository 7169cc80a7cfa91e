#include "kernels.cuh"

int main() {
  static float host[1 << 16];
  float *in, *out;
  cudaMalloc(&in, 16 << 20);
  cudaMalloc(&out, 16 << 20);
  for (int round = 0; round < 8; ++round) {
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    flip<float, 32><<<4096, dim3(32, 32)>>>(out, in);
  }
  each<<<1, 256>>>([=] __device__(int i) { out[i * 32] = 1; });
  return cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
}
