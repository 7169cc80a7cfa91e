// A fence and a volatile flag order the accesses.
// silent: missing-barrier
__global__ void k(float *o) { __shared__ float data[32]; __shared__ volatile int ready; if (!threadIdx.x) ready = 0; __syncthreads();
  if (threadIdx.x < 32) { data[threadIdx.x] = threadIdx.x; __syncwarp(); __threadfence_block(); if (!threadIdx.x) ready = 1; }
  else { while (!ready) {} __threadfence_block(); o[threadIdx.x] = data[threadIdx.x - 32]; } }
int main() { float *a; cudaMalloc(&a, 256); k<<<1, 64>>>(a); }
