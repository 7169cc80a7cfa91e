// RUN: %check(uninitialised-memory)

__global__ void scale(const float *in, float *out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'scale' reads 'in', which nothing has written{{.*}}]
}

__global__ void count(const int *keys, int *bins) {
  atomicAdd(&bins[keys[threadIdx.x]], 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'count' reads 'bins', which nothing has written{{.*}}]
}

__global__ void whole(const float *in, float *out) {
  out[threadIdx.x] = in[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 63 of block 0 reads byte 252 of 'in', of which only the first 64 bytes have been written{{.*}}]
}

__global__ void sharedTotal(const float *in, float *out) {
  __shared__ float total;
  atomicAdd(&total, in[threadIdx.x]);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 0 of block 0 updates 'total', which nothing has written{{.*}}]
  __syncthreads();
  *out = total;
}

__global__ void noHalo(const float *in, float *out) {
  __shared__ float line[66];
  line[threadIdx.x + 1] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = line[threadIdx.x] + line[threadIdx.x + 2];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 0 of block 0 reads byte 0 of 'line', which nothing has written{{.*}}]
}

__global__ void localSums(const float *in, float *out) {
  float sums[4];
  for (int k = 0; k < 4; ++k)
    sums[k] += in[k];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread 0 of block 0 reads 'sums', which nothing has written{{.*}}]
  out[threadIdx.x] = sums[threadIdx.x % 4];
}

void run(const float *given, float *host, float *out, int n) {
  float *never, *half, *result;
  int *bins;
  cudaMalloc(&never, n * sizeof(float));
  cudaMalloc(&bins, 1024);
  cudaMalloc(&half, 256);
  cudaMalloc(&result, 256);
  cudaMemcpy(half, host, 64, cudaMemcpyHostToDevice);
  scale<<<1, 64>>>(never, out);
  count<<<1, 64>>>((const int *)given, bins);
  whole<<<1, 64>>>(half, out);
  sharedTotal<<<1, 64>>>(given, out);
  noHalo<<<1, 64>>>(given, out);
  localSums<<<1, 64>>>(given, out);
  cudaMemcpy(host, result, 256, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this downloads 'result', which nothing has written{{.*}}]
  float *forgotten;
  cudaFree(forgotten);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaFree' is given 'forgotten', which was never set{{.*}}]
}
