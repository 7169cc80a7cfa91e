// A pool located on a host NUMA node gives pinned host memory.
// silent: wrong-memory-space
#if CUDART_VERSION >= 12020
#include <cstdio>
int main() {
  cudaMemPoolProps props = {};
  props.allocType = cudaMemAllocationTypePinned;
  props.location.type = cudaMemLocationTypeHostNuma;
  props.location.id = 0;
  cudaMemPool_t pool; cudaMemPoolCreate(&pool, &props);
  float *h, *d; cudaMalloc(&d, 4096);
  cudaMallocFromPoolAsync((void **)&h, 4096, pool, 0);
  cudaStreamSynchronize(0);
  h[0] = 1.f;
  cudaMemcpy(d, h, 4096, cudaMemcpyHostToDevice);
}
#endif
