// Overruns that no request of known addresses shows.
// RUN: %check(out-of-bounds --arch=sm_90)

__global__ void local(float *out) {
  float sums[4];
  for (int k = 0; k <= 4; ++k)
    sums[k] = k;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 0 of block 0 writes element 4 of 'sums', which has 4{{.*}}]
  out[0] = sums[threadIdx.x % 4];
}

__global__ void histogram(const unsigned char *data, int *out) {
  __shared__ int bins[4 * 256];
  atomicAdd(&bins[threadIdx.x / 32 * 256 + data[threadIdx.x]], 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread {{.*}} updates at byte {{.*}} or later of 'bins', which has 4,096 bytes{{.*}}]
  // CHECK: note: only negative data
  atomicAdd(&bins[threadIdx.x / 64 * 256 + data[threadIdx.x]], 1);
  out[0] = bins[1024 - data[threadIdx.x]] + bins[(1024 + data[threadIdx.x]) % 1024];
}

__global__ void bulk(const float *in) {
  __shared__ __align__(128) float tile[1024];
  __shared__ unsigned long long arrived;
  unsigned to = __cvta_generic_to_shared(tile), barrier = __cvta_generic_to_shared(&arrived);
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 4096, [%2];" ::"r"(to), "l"(in), "r"(barrier));
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 8192, [%2];" ::"r"(to), "l"(in), "r"(barrier));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 0 of block 0 writes bytes 0 to 8,191 of 'tile', which has 4,096 bytes{{.*}}]
}

// The last block that works lies well before the grid's end.
__global__ void oversubscribed(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n)
    x[i] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 232 of block 3 writes element 1,000 of 'x', which has 1,000{{.*}}]
}

void launch(float *out, const unsigned char *data) {
  local<<<1, 32>>>(out);
  histogram<<<1, 256>>>(data, (int *)out);
  bulk<<<1, 1>>>(out);
  float *x;
  cudaMalloc(&x, 4000);
  oversubscribed<<<132, 256>>>(x, 1000);
}
