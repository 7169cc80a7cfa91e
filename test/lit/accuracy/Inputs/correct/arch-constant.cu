// The host sees STAGES == 2, so 32 KiB.
// silent: shared-memory-size
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define STAGES 4
#else
#define STAGES 2
#endif
__global__ void k(float *x) { extern __shared__ float s[]; s[threadIdx.x] = x[threadIdx.x]; __syncthreads(); x[threadIdx.x] = s[255 - threadIdx.x]; }
int main() { float *x; cudaMalloc(&x, 1024); k<<<1, 256, STAGES * 16384>>>(x); }
