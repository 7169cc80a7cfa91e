// The launch follows a test of pageableMemoryAccess.
// silent: wrong-memory-space
#include <cstdlib>
__global__ void k(float *a) { a[threadIdx.x] = 1; }
int main() {
  cudaDeviceProp p; cudaGetDeviceProperties(&p, 0);
  if (!p.pageableMemoryAccess) return 0;
  float *a = (float *)malloc(1024);
  k<<<1, 256>>>(a); cudaDeviceSynchronize(); }
