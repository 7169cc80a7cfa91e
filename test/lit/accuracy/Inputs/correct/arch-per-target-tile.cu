// Each target gets a tile that fits it.
// silent: shared-memory-size
// options: --arch=sm_75,sm_90a
#if __CUDA_ARCH__ >= 900
#define N 16384
#else
#define N 8192
#endif
__global__ void k(float *o) { __shared__ float s[N]; s[threadIdx.x] = 1; __syncthreads(); o[threadIdx.x] = s[threadIdx.x ^ 1]; }
