// The stream writes into h.
// silent: redundant-transfer
#include <cstdio>
#include <cstdlib>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void acc(float *y, const float *x) { int i = blockIdx.x * blockDim.x + threadIdx.x; y[i] += x[i]; }
int main() { char *h = (char *)calloc(B, 1); float *d, *y; cudaMalloc(&d, B); cudaMalloc(&y, B); FILE *f = fmemopen(h, B, "w");
  for (int t = 0; t < 10; ++t) { fprintf(f, "%d", t); fflush(f); cudaMemcpy(d, h, B, cudaMemcpyHostToDevice); acc<<<N / 256, 256>>>(y, d); }
  cudaMemcpy(h, y, B, cudaMemcpyDeviceToHost); printf("%d", h[0]); }
