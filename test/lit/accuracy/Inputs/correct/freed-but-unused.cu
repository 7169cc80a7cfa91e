// The kernel does not touch bias when *useBias is 0.
// silent: wrong-memory-space
__global__ void k(float *o, const float *bias, const int *useBias) { float v = 1; if (*useBias) v += bias[threadIdx.x]; o[threadIdx.x] = v; }
int main() { float *o, *b; int *u; cudaMalloc(&o, 1024); cudaMalloc(&b, 1024); cudaMalloc(&u, 4); cudaMemset(u, 1, 4); k<<<1, 256>>>(o, b, u); cudaFree(b); cudaMemset(u, 0, 4); k<<<1, 256>>>(o, b, u); }
