// Arrive + wait on the cluster barrier orders all threads of the block.
// silent: missing-barrier
__global__ void k(float *o) {
  __shared__ float s[256];
  s[threadIdx.x] = o[threadIdx.x];
  __cluster_barrier_arrive();
  __cluster_barrier_wait();
  o[threadIdx.x] = s[255 - threadIdx.x];
}
int main() { float *o; cudaMalloc(&o, 1024); k<<<1, 256>>>(o); }
