// RUN: %declines

__global__ void someThreads(float *x) {
  __shared__ float copy[256];
  if (threadIdx.x < 128) {
    copy[threadIdx.x] = x[threadIdx.x];
    x[threadIdx.x] = copy[127 - threadIdx.x];
    // CHECK: [missing-barrier]
  }
}

__global__ void waits(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 0;
  // CHECK: [out-of-bounds]
  __syncthreads();
}

__device__ void report(int at);
__global__ void narrowedAgain(char *x, int columns) {
  int at = int(blockIdx.x) * columns;
  // CHECK: [index-overflow]
  x[at] = 0;
  report(at);
}

void run(char *image) {
  float *x;
  cudaMalloc(&x, 1000 * sizeof(float));
  someThreads<<<1, 256>>>(x);
  waits<<<4, 256>>>(x, 1000);
  narrowedAgain<<<60000, 1>>>(image, 60000);
  cudaFree(x);
}
