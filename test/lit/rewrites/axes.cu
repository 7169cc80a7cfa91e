// RUN: %rewrites

__global__ void add(float *c, const float *a, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n)
    c[row * n + column] += a[row * n + column];
  // CHECK: const unsigned thread_x = rank / blockDim.y, thread_y = rank % blockDim.y;
  // CHECK-NEXT: int row = blockIdx.x * blockDim.x + thread_x;
  // CHECK-NEXT: int column = blockIdx.y * blockDim.y + thread_y;
}

__global__ void transpose(float *out, const float *in, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n)
    out[x * n + y] = in[y * n + x];
  // CHECK: if (x < n && y < n)
  // CHECK-NEXT: tile[slot + slot / 32] = in[y * n + x];
  // CHECK-NEXT: __syncthreads();
  // CHECK: const int x = blockIdx.x * blockDim.x + thread_x;
  // CHECK: if (x < n && y < n)
  // CHECK-NEXT: out[x * n + y] = tile[rank + rank / 32];
}

struct Body { float position[4], speed[4]; };
// CHECK: struct alignas(16) Body

__global__ void reset(Body *bodies, Body start) { bodies[blockIdx.x * blockDim.x + threadIdx.x] = start; }

void run(float *c, const float *a) {
  add<<<dim3(256, 256), dim3(16, 16)>>>(c, a, 4096);
  transpose<<<dim3(128, 512), dim3(32, 8)>>>(c, a, 4096);
}
