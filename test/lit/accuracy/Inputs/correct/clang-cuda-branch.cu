// Under nvcc with g++, __clang__ is not defined.
// silent: bank-conflict
#ifdef __clang__
#define PAD 0
#else
#define PAD 1
#endif
__global__ void k(float *o) { __shared__ float s[32][32 + PAD]; s[threadIdx.x][0] = 1; __syncthreads(); o[threadIdx.x] = s[0][threadIdx.x]; }
