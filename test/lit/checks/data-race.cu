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

void run(float *x, float *total, int *out) {
  sum<<<1, 64>>>(x, total);
  sumOfBlocks<<<4, 64>>>(x, total);
  counted<<<1, 64>>>(out);
  winner<<<1, 64>>>(out);
  inPlace<<<4, 64>>>(x);
}
