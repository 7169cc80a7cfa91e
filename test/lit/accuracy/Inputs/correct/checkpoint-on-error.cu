// Each download is the checkpoint written if the next step fails.
// silent: redundant-transfer
#include <cstdio>
#include <cstdlib>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void inc(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
// Keeps the last good state, and writes it out when a step fails.
int main() { float *h = (float *)calloc(N, 4), *d; cudaMalloc(&d, B);
  for (int t = 0; t < 500; ++t) { inc<<<N / 256, 256>>>(d); if (cudaDeviceSynchronize() != cudaSuccess) { fprintf(stderr, "step %d failed; saving the last good state\n", t); break; } cudaMemcpy(h, d, B, cudaMemcpyDeviceToHost); }
  fwrite(h, 1, B, stdout); }
