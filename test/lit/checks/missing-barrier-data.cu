// Places that data chooses, values that are used under their load's own
// condition, and the last block.
// RUN: %check(missing-barrier --checks=missing-barrier,data-race)

__global__ void lookUp(const float *in, const unsigned char *keys, float *out) {
  __shared__ float table[256];
  table[threadIdx.x] = in[threadIdx.x];
  out[threadIdx.x] = table[keys[threadIdx.x]];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread {{.*}} reads an element of 'table' that thread {{.*}} writes, with no barrier{{.*}}]
}

__global__ void ownPart(const float *in, const unsigned char *keys, float *out) {
  __shared__ float table[256];
  table[threadIdx.x] = in[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = table[(threadIdx.x & ~31) | (keys[threadIdx.x] & 31)];
}

__global__ void permuted(const int *order, float *x) {
  __shared__ float sums[256];
  sums[threadIdx.x] = 0;
  __syncthreads();
  sums[order[threadIdx.x]] += x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = sums[threadIdx.x];
}

__global__ void scanStep(float *x) {
  __shared__ float sums[256];
  int t = threadIdx.x;
  sums[t] = x[t];
  __syncthreads();
  float left;
  if (t >= 1)
    left = sums[t - 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} reads an element of 'sums' that thread {{.*}} writes{{.*}}]
  if (t >= 1)
    sums[t] += left;
  __syncthreads();
  x[t] = sums[t];
}

__global__ void onlyLast(float *x) {
  __shared__ float line[256];
  line[threadIdx.x] = x[threadIdx.x];
  if (blockIdx.x == gridDim.x - 1)
    x[256 + threadIdx.x] = line[255 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} reads an element of 'line'{{.*}}]
  // CHECK: note: both are in block 7
}

void run(float *x, float *out, unsigned char *keys) {
  lookUp<<<1, 256>>>(x, keys, out);
  ownPart<<<1, 256>>>(x, keys, out);
  permuted<<<1, 256>>>((int *)keys, x);
  scanStep<<<1, 256>>>(x);
  onlyLast<<<8, 256>>>(x);
}
