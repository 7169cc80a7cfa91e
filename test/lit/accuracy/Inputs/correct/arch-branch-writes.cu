// Below sm_80 the kernel overwrites s.
// silent: redundant-transfer
// options: --arch=sm_75,sm_90
#include <cstdio>
#include <cstdlib>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void step(float *x, float *scratch) { int i = blockIdx.x * blockDim.x + threadIdx.x;
#if __CUDA_ARCH__ >= 800
  x[i] += scratch[i];
#else
  scratch[i] *= 2; x[i] += scratch[i] / 2;
#endif
}
int main() { float *h = (float *)malloc(B), *d, *s; cudaMalloc(&d, B); cudaMalloc(&s, B); if (!fread(h, 1, B, stdin)) return 1;
  for (int t = 0; t < 10; ++t) { cudaMemcpy(s, h, B, cudaMemcpyHostToDevice); step<<<N / 256, 256>>>(d, s); }
  cudaMemcpy(h, d, B, cudaMemcpyDeviceToHost); printf("%f", h[0]); }
