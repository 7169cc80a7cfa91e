// With a width below 32, __shfl_xor_sync reads from earlier groups, so lanes 16..31 get 0..15.
// silent: out-of-bounds
__global__ void k(float *out) {
  __shared__ float s[16];
  int i = __shfl_xor_sync(~0u, (int)threadIdx.x, 16, 16);
  s[i] = 1.f; __syncthreads();
  out[threadIdx.x] = s[threadIdx.x & 15];
}
int main() { float *o; cudaMalloc(&o, 128); k<<<1, 32>>>(o); }
