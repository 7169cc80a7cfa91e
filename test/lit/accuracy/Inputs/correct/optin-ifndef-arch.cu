// The opt-in is in host-only code.
// silent: shared-memory-size
__global__ void big(float *x) { extern __shared__ float s[]; s[threadIdx.x] = x[threadIdx.x]; __syncthreads(); x[threadIdx.x] = s[255 - threadIdx.x]; }
static void configure() {
#ifndef __CUDA_ARCH__
  cudaFuncSetAttribute(big, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
#endif
}
int main() { float *x; cudaMalloc(&x, 1024); configure(); big<<<1, 256, 65536>>>(x); }
