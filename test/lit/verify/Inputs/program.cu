#include "kernels.cuh"

template <class T, int Size> static __global__ void flip(T *out, const T *in) {
  __shared__ T tile[Size][Size];
  int at = (blockIdx.x * Size + threadIdx.y) * Size + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[at];
  __syncthreads();
  out[at] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  static float host[1 << 16];
  float *in, *out;
  cudaMalloc(&in, 16 << 20);
  cudaMalloc(&out, 16 << 20);
  for (int round = 0; round < 8; ++round) {
    cudaMemcpy(in, host, sizeof host, cudaMemcpyHostToDevice);
    flip<float, 32><<<4096, dim3(32, 32)>>>(out, in);
  }
  each<<<4096, 256>>>([=] __device__(int i) { out[i * 32] = 1; });
  return cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost);
}
