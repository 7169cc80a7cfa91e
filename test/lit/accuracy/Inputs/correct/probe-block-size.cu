// The failure is tested and a smaller block is tried.
// silent: launch-limits
#include <cstdio>
__global__ void k(float *x) { x[0] = 1; }
int main() { float *x; cudaMalloc(&x, 4); for (int b = 2048; b >= 32; b /= 2) { k<<<1, b>>>(x); if (cudaGetLastError() == cudaSuccess) { printf("block %d\n", b); break; } } }
