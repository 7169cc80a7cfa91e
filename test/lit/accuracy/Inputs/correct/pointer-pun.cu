// The kernels write d through a union and a memcpy of the pointer.
// silent: redundant-transfer
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void shift(const float *base, long off) { const_cast<float *>(base)[off + blockIdx.x * blockDim.x + threadIdx.x] += 1; }
struct U { union { const float *c; float *m; }; };
__global__ void viaunion(U u) { u.m[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
__global__ void viamemcpy(const float *p) { float *q; memcpy(&q, &p, sizeof q); q[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
int main() { float *h = (float *)malloc(B), *d; cudaMalloc(&d, B); U u; u.c = d;
  for (int t = 0; t < 10; ++t) { shift<<<N / 256, 256>>>(d, 0); cudaMemcpy(h, d, B, cudaMemcpyDeviceToHost); printf("%f", h[0]); }
  for (int t = 0; t < 10; ++t) { viaunion<<<N / 256, 256>>>(u); cudaMemcpy(h, d, B, cudaMemcpyDeviceToHost); printf("%f", h[0]); }
  for (int t = 0; t < 10; ++t) { viamemcpy<<<N / 256, 256>>>(d); cudaMemcpy(h, d, B, cudaMemcpyDeviceToHost); printf("%f", h[0]); } }
