// The asm is a barrier; the PTX comment before it changes nothing.
// silent: missing-barrier
__global__ void k(float *o) {
  __shared__ float s[256];
  s[threadIdx.x] = o[threadIdx.x];
  asm volatile("// wait for the block\n bar.sync 0;" ::: "memory");
  o[threadIdx.x] = s[255 - threadIdx.x];
}
int main() { float *o; cudaMalloc(&o, 1024); k<<<1, 256>>>(o); }
