// RUN: %check(divergent-barrier)

__global__ void inReduction(float *x) {
  __shared__ float sums[64];
  sums[threadIdx.x] = x[threadIdx.x];
  if (threadIdx.x < 16) {
    sums[threadIdx.x] *= 2;
    __syncthreads();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 0 waits here for thread 16, which does not come{{.*}}]
    // CHECK: note: thread 16 waits at this barrier instead
  }
  __syncthreads();
  x[threadIdx.x] = sums[63 - threadIdx.x];
}

__global__ void goesOn(float *x) {
  if (threadIdx.x % 2)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 1 waits here for thread 0, which does not come{{.*}}]
  // CHECK: note: thread 0 goes on here
  x[threadIdx.x] = 0;
}

__global__ void byWarp(float *x) {
  if (threadIdx.x < 32)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 0 waits here for thread 32, which does not come{{.*}}]
  __syncthreads();
}

__global__ void fullMask(float *x) {
  float value = x[threadIdx.x];
  if (threadIdx.x < 16)
    value += __shfl_down_sync(~0U, value, 8);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 0 waits here for thread 16, which is in the mask but does not come{{.*}}]
  x[threadIdx.x] = value;
}

__global__ void shortMask(int *x) {
  x[threadIdx.x] = __ballot_sync(0xffff, x[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 16 makes this call, but is not in its mask{{.*}}]
}

__global__ void inLastBlock(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    __syncthreads();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 32 waits here for thread 58{{.*}}]
  x[i] = 0;
}

void run(float *x) {
  inReduction<<<1, 64>>>(x);
  goesOn<<<1, 64>>>(x);
  byWarp<<<1, 64>>>(x);
  fullMask<<<1, 32>>>(x);
    shortMask<<<1, 32>>>((int *)x);
  inLastBlock<<<4, 64>>>(x, 250);

}
