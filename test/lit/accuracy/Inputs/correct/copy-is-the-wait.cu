// The blocking copy is the only wait before m is read.
// silent: redundant-transfer
#include <cstdio>
#include <cstdlib>
#include <cstring>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void acc(float *y, const float *x) { int i = blockIdx.x * blockDim.x + threadIdx.x; y[i] += x[i]; }
// The blocking copy is also the only wait for the kernel that fills mapped memory.
int main() { float *m, *d, *h = (float *)calloc(N, 4); cudaMallocHost(&m, B); memset(m, 0, B); cudaMalloc(&d, B);
  for (int t = 0; t < 10; ++t) { cudaMemcpy(d, h, B, cudaMemcpyHostToDevice); printf("%f\n", m[0]); acc<<<N / 256, 256>>>(m, d); } cudaDeviceSynchronize(); }
