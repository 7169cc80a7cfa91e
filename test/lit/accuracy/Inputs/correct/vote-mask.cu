// __any_sync sees only the lanes in its mask, so the upper half-warp never enters the branch.
// silent: out-of-bounds
__global__ void k(float *out) {
  __shared__ float s[16];
  unsigned mask = threadIdx.x < 16 ? 0x0000ffffu : 0xffff0000u;
  if (__any_sync(mask, threadIdx.x == 0)) s[threadIdx.x] = 1.f;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x & 15];
}
int main() { float *o; cudaMalloc(&o, 128); k<<<1, 32>>>(o); }
