// RUN: %check(missing-barrier)

__global__ void reverse(float *x) {
  __shared__ float line[256];
  line[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = line[255 - threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 31 reads an element of 'line' that thread 224 writes, with no barrier between them{{.*}}]
  // CHECK: note: thread 224, of another warp, writes it here
}

__global__ void reusedTile(float *x, int n) {
  __shared__ float tile[256];
  float sum = 0;
  for (int start = 0; start < n; start += 256) {
    tile[threadIdx.x] = x[start + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 256; ++k)
      sum += tile[k];
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{[0-9]+}} reads an element of 'tile'{{.*}}]
  }
  x[threadIdx.x] = sum;
}

__global__ void onlyWarpSync(float *x) {
  __shared__ float total;
  if (threadIdx.x == 0)
    total = x[0];
  __syncwarp();
  x[threadIdx.x] = total;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 32 reads an element of 'total' that thread 0 writes{{.*}}]
}

__global__ void overwritten(float *x) {
  __shared__ float line[256];
  line[threadIdx.x] = 0;
  line[(threadIdx.x + 32) % 256] = 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread {{[0-9]+}} overwrites an element of 'line' that thread{{.*}}]
}

void run(float *x) {
  reverse<<<1, 256>>>(x);
  reusedTile<<<1, 256>>>(x, 4096);
  onlyWarpSync<<<1, 256>>>(x);
  overwritten<<<1, 256>>>(x);
}

__global__ void raisedAndLowered(int *out) {
  __shared__ int flag;
  if (threadIdx.x < 32)
    flag = 1;
  if (threadIdx.x >= 224)
    flag = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}'flag'{{.*}}]
  __syncthreads();
  *out = flag;
}

void vote(int *out) { raisedAndLowered<<<1, 256>>>(out); }
