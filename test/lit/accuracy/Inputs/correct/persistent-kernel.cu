// A running kernel reads each upload.
// silent: redundant-transfer
#include <cstdio>
#include <cstdlib>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void server(const volatile float *in, volatile int *go, float *out) { for (int t = 1; t <= 10; ++t) { while (*go != t) {} out[threadIdx.x] += in[threadIdx.x]; __syncthreads(); __threadfence_system(); if (!threadIdx.x) *go = -t; } }
int main() { float *h, *d, *o; int *go; cudaMallocHost(&h, B); cudaMallocHost(&go, 4); cudaMalloc(&d, B); cudaMalloc(&o, B); *go = 0; cudaStream_t run, cp; cudaStreamCreateWithFlags(&run, cudaStreamNonBlocking); cudaStreamCreateWithFlags(&cp, cudaStreamNonBlocking);
  server<<<1,256,0,run>>>(d, go, o);
  for (int t = 1; t <= 10; ++t) { for (int i = 0; i < N; ++i) h[i] = rand(); cudaMemcpyAsync(d, h, B, cudaMemcpyHostToDevice, cp); cudaStreamSynchronize(cp); *(volatile int *)go = t; while (*(volatile int *)go != -t) {} }
  cudaDeviceSynchronize(); cudaMemcpy(h, o, B, cudaMemcpyDeviceToHost); printf("%f\n", h[0]); }
