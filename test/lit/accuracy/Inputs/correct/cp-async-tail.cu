// cp.async reads only src-size bytes (8 for the last thread) and zero-fills the rest.
// silent: out-of-bounds
__global__ void k(const float *in, float *out, int n) {
  __shared__ __align__(16) float s[128];
  int i = threadIdx.x * 4;
  int bytes = max(0, min(4, n - i)) * 4;
  unsigned dst = __cvta_generic_to_shared(&s[i]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(dst), "l"(in + i), "r"(bytes));
  asm volatile("cp.async.wait_all;");
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x];
}
int main() { float *a, *o; cudaMalloc(&a, 126 * 4); cudaMalloc(&o, 128); k<<<1, 32>>>(a, o, 126); }
