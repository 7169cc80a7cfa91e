// REQUIRES: verify, nvcc, gpu
//
// A kernel that hangs or faults costs only its own verdict.
//
// RUN: not cudamem-lint --all --verify --verify-timeout=3 %s | FileCheck %s

__global__ void waits(volatile int *flag, float *out) {
  while (!*flag) {
  }
  out[threadIdx.x * 32] = 1;
  out[threadIdx.x * 64 + 1] = 1;
  // CHECK-DAG: inconclusive: the probe ran past the time limit
  // CHECK-DAG: inconclusive: another probe of this launch ran past the time limit
}

__global__ void traps(const int *ready, float *out) {
  if (!*ready)
    __trap();
  out[threadIdx.x * 32] = 1;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} inconclusive: the kernel failed with
}

__global__ void guarded(const int *mask, float *out, bool enabled) {
  if (enabled && *mask)
    out[threadIdx.x * 32] = 1;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 32 sectors {{.*}} once data and assumed flags are 1
}

__global__ void afterOneLane(const int *in, int *out) {
  __shared__ int edge[33];
  if (threadIdx.x == 0)
    edge[0] = in[0];
  edge[threadIdx.x + 1] = in[1024 + threadIdx.x * 1024];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed:
  __syncthreads();
  out[threadIdx.x] = edge[threadIdx.x];
}

void launchAfterOneLane(int *in, int *out) { afterOneLane<<<1, 32>>>(in, out); }

__global__ void works(float *out) {
  out[threadIdx.x * 32] = 1;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 32 sectors
}
