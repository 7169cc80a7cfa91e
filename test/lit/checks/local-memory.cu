// RUN: %check(local-memory)

__global__ void byData(const int *keys, float *out) {
  float bins[16] = {};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'bins' (64 bytes a thread) lives in local memory, as its index is not a constant{{.*}}]
  for (int k = 0; k < 64; ++k)
    bins[keys[k * 256 + threadIdx.x] % 16] += 1;
  for (int k = 0; k < 16; ++k)
    out[k * 256 + threadIdx.x] = bins[k];
}

__global__ void runTimeBound(float *x, int n) {
  float window[32];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'window' (128 bytes a thread) lives in local memory{{.*}}]
  for (int k = 0; k < n; ++k)
    window[k] = x[k * 256 + threadIdx.x];
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += window[k] * window[n - 1 - k];
  x[threadIdx.x] = sum;
}

__global__ void huge(float *x) {
  float column[512];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'column' (2,048 bytes a thread) lives in local memory, as it is larger than all of a thread's registers{{.*}}]
  for (int k = 0; k < 512; ++k)
    column[k] = x[k * 256 + threadIdx.x];
  float sum = 0;
  for (int k = 0; k < 512; ++k)
    sum += column[k] * column[511 - k];
  x[threadIdx.x] = sum;
}

void run(float *x) { runTimeBound<<<1, 256>>>(x, 32); }
