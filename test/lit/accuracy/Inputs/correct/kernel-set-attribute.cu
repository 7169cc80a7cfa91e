// cudaKernelSetAttributeForDevice is an opt-in too.
// silent: shared-memory-size
#if CUDART_VERSION >= 12090
__global__ void k(float *o) { extern __shared__ float s[]; s[threadIdx.x] = 1; o[threadIdx.x] = s[threadIdx.x]; }
int main() {
  float *o; cudaMalloc(&o, 1024);
  cudaKernel_t h; cudaGetKernel(&h, k);
  cudaKernelSetAttributeForDevice(h, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536, 0);
  k<<<1, 256, 65536>>>(o);
}
#endif
