// REQUIRES: verify, nvcc, gpu
//
// RUN: %verify-both(divergent-barrier)

// The second run's probes are those of the faults, on code without them.
constexpr bool Fixed = false;

__global__ void inReduction(float *x) {
  __shared__ float sums[64];
  sums[threadIdx.x] = x[threadIdx.x];
  if (Fixed || threadIdx.x < 16)
    __syncthreads();
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 0 comes here while thread 16 waits on another line
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all threads
  sums[threadIdx.x] *= 2;
  __syncthreads();
  x[threadIdx.x] = sums[63 - threadIdx.x];
}

__global__ void goesOn(float *x) {
  if (Fixed || threadIdx.x % 2)
    __syncthreads();
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 1 comes here while thread 0 passes by
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all threads
  x[threadIdx.x] = 0;
}

__global__ void byWarp(float *x) {
  if (Fixed || threadIdx.x < 32)
    __syncthreads();
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 0 comes here while thread 32 waits on another line
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all threads
  __syncthreads();
}

__global__ void inLastBlock(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (Fixed && i >= n)
    return;
  if (i < n)
    __syncthreads();
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 0 comes here while thread 58 passes by
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} inconclusive: some threads do not come here
  x[i] = 0;
}

__global__ void counts(int *x) {
  int count = 0;
  if (Fixed || threadIdx.x < 8)
    count = __syncthreads_count(threadIdx.x % 2);
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 0 comes here while thread 8
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all threads
  x[threadIdx.x] = count;
}

__global__ void fullMask(float *x) {
  float value = x[threadIdx.x];
  if (threadIdx.x < 16)
    value += __shfl_down_sync(Fixed ? 0xffff : ~0U, value, 8);
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 0 comes here while thread 16 passes by
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all threads
  x[threadIdx.x] = value;
}

// As it is written, each half of the warp waits for the other for ever.
__global__ void deadlock(float *x) {
  if (Fixed || threadIdx.x < 16)
    __syncwarp();
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 0 comes here while thread 16
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all threads
  __syncthreads();
  x[threadIdx.x] = 0;
}

__global__ void shortMask(int *x) {
  x[threadIdx.x] = __ballot_sync(Fixed ? ~0U : 0xffff, x[threadIdx.x]);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread 16 makes the call with a mask that leaves it out
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: each thread is in its own mask
}

void run(float *x, int *y) {
  inReduction<<<1, 64>>>(x);
  goesOn<<<1, 64>>>(x);
  byWarp<<<1, 64>>>(x);
  inLastBlock<<<4, 64>>>(x, 250);
  counts<<<1, 64>>>(y);
  fullMask<<<1, 32>>>(x);
  deadlock<<<1, 32>>>(x);
  shortMask<<<1, 32>>>(y);
}
