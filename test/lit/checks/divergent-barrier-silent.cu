// RUN: %check(divergent-barrier)
// CHECK: 6 kernels analysed

__global__ void exited(float *x) {
  if (threadIdx.x >= 40)
    return;
  __syncthreads();
  x[threadIdx.x] = __shfl_sync(~0U, x[threadIdx.x], 0);
}

__global__ void exitsLater(float *x) {
  if (threadIdx.x < 40) {
    __syncthreads();
    x[threadIdx.x] = 0;
  }
}

__global__ void specialised(float *x) {
  if (threadIdx.x < 32) {
    x[threadIdx.x] = 0;
    __syncthreads();
  } else {
    __syncthreads();
    x[threadIdx.x] = x[0];
  }
  __syncthreads();
}

__global__ void bothSides(float *x) {
  float value = x[threadIdx.x];
  if (threadIdx.x % 2)
    value += __shfl_xor_sync(~0U, value, 1);
  else
    value -= __shfl_xor_sync(~0U, value, 1);
  x[threadIdx.x] = value;
}

__global__ void ownMasks(float *x) {
  unsigned members = __ballot_sync(~0U, threadIdx.x < 20);
  if (threadIdx.x < 20)
    x[threadIdx.x] = __shfl_down_sync(members, x[threadIdx.x], 1);
  __syncwarp(threadIdx.x < 16 ? 0xffffU : 0xffff0000U);
  x[threadIdx.x + 32] = 0;
}

// The data may be the same for the whole block.
__global__ void byData(float *x, const int *counts) {
  if (counts[threadIdx.x] > 0)
    __syncthreads();
  __syncthreads();
  x[threadIdx.x] = 0;
}

void run(float *x) {
  exited<<<1, 64>>>(x);
  exitsLater<<<1, 64>>>(x);
  specialised<<<1, 64>>>(x);
  bothSides<<<1, 32>>>(x);
  ownMasks<<<1, 24>>>(x);
  byData<<<1, 64>>>(x, (int *)x);
}
