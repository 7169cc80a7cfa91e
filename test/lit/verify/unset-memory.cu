// REQUIRES: verify, nvcc, gpu
//
// RUN: %verify-both(uninitialised-memory)

// The second run's probes are those of the faults, on code without them.
constexpr bool Fixed = false;

__global__ void scale(const float *in, float *out) {
  out[threadIdx.x] = 2 * in[threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread {{[0-9]+}} reads byte {{[0-9]+}}, which nothing has written
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all of the buffer is written
}

__global__ void count(const int *keys, int *bins) {
  atomicAdd(&bins[keys[threadIdx.x]], 1);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread {{[0-9]+}} reads byte 0
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all of the buffer is written
}

__global__ void whole(const float *in, float *out) {
  out[threadIdx.x] = in[Fixed ? threadIdx.x % 16 : threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread {{16|32}} reads byte
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: each byte that is read has been written
}

__global__ void sharedTotal(const float *in, float *out) {
  __shared__ float total;
  if constexpr (Fixed)
    total = 0;
  __syncthreads();
  atomicAdd(&total, in[threadIdx.x]);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: {{.*}} which no thread of its block has stored to
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: each byte
  __syncthreads();
  *out = total;
}

__global__ void noHalo(const float *in, float *out) {
  __shared__ float line[66];
  line[threadIdx.x + 1] = in[threadIdx.x];
  if (Fixed && threadIdx.x < 2)
    line[threadIdx.x * 65] = 0;
  __syncthreads();
  out[threadIdx.x] = line[threadIdx.x] + line[threadIdx.x + 2];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: thread {{0 reads byte 0|63 reads byte 260}}
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: each byte
}

int main() {
  float host[64] = {}, *never, *half, *result, *out;
  int *keys, *bins;
  cudaMalloc(&never, 256);
  cudaMalloc(&half, 256);
  cudaMalloc(&out, 256);
  cudaMalloc(&keys, 256);
  cudaMalloc(&bins, 1024);
  cudaMallocAsync(&result, 256, 0);
  cudaMemset(keys, 0, 256);
  cudaMemcpy(half, host, 64, cudaMemcpyHostToDevice);
  if (Fixed) {
    cudaMemset(bins, 0, 1024);
    cudaMemcpy(never, host, 256, cudaMemcpyHostToDevice);
    scale<<<1, 64>>>(never, result);
  }
  scale<<<1, 64>>>(never, out);
  count<<<1, 64>>>(keys, bins);
  whole<<<1, 64>>>(half, out);
  sharedTotal<<<1, 64>>>(out, out);
  noHalo<<<1, 64>>>(out, out);
  cudaMemcpy(host, result, 256, cudaMemcpyDeviceToHost);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 256 of the 256 bytes copied have not been written
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: all that is copied has been written
  float *forgotten;
  if (Fixed)
    forgotten = nullptr;
  cudaFree(forgotten);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} {{confirmed: cudaFree fails|may hold any value}}
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} inconclusive: cudaFree returns CUDA_SUCCESS
}
