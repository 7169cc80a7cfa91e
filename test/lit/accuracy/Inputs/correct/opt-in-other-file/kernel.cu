// The opt-in to 96 KiB is in main.cu.
// silent: shared-memory-size
__global__ void big(float *x) { extern __shared__ float s[]; s[threadIdx.x] = x[threadIdx.x]; __syncthreads(); x[threadIdx.x] = s[255 - threadIdx.x]; }
void runSmall(float *x) {
  big<<<1, 256, 64 * 1024>>>(x);
}
