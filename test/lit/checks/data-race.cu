// RUN: %check(data-race)

__global__ void sum(const float *x, float *total) {
  *total += x[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} an element of 'total' that thread 0 updates too, with no atomic{{.*}}]
}

__global__ void sumOfBlocks(const float *x, float *total) {
  if (threadIdx.x == 0)
    total[0] = total[0] + x[blockIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 0 of block 1 {{.*}} that thread 0 of block 0 updates too{{.*}}]
}

__global__ void counted(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  ++count;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{.*}} an element of 'count' that thread 0 updates too{{.*}}]
  __syncthreads();
  if (threadIdx.x == 0)
    *out = count;
}

__global__ void winner(int *out) {
  if (threadIdx.x % 32 == 0)
    *out = threadIdx.x;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 32 of block 0 writes an element of 'out' that thread 0 also writes{{.*}}]
}

__global__ void inPlace(float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float next = x[i + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 63 of block 0 reads an element of 'x' that thread 0 of block 1 writes{{.*}}]
  __syncthreads();
  x[i] = next;
}

__global__ void histogram(const unsigned char *x, int *out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  bins[x[threadIdx.x]]++;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 256 threads update the 256 elements of 'bins' with no atomic{{.*}}]
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void noLeader(float *x) {
  __shared__ float first;
  first = x[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: thread {{.*}} writes an element of 'first' that thread {{.*}} also writes{{.*}}]
  __syncthreads();
  x[threadIdx.x] -= first;
}

void run(float *x, float *total, int *out) {
  sum<<<1, 64>>>(x, total);
  sumOfBlocks<<<4, 64>>>(x, total);
  counted<<<1, 64>>>(out);
  winner<<<1, 64>>>(out);
    inPlace<<<4, 64>>>(x);
  histogram<<<1, 256>>>((unsigned char *)x, out);
  noLeader<<<1, 64>>>(x);

}
