// RUN: %rewrites

__global__ void reverse(float *x) {
  __shared__ float copy[256];
  copy[threadIdx.x] = x[threadIdx.x];
  x[threadIdx.x] = copy[255 - threadIdx.x];
  // CHECK: copy[threadIdx.x] = x[threadIdx.x];
  // CHECK-NEXT: __syncthreads();
}

__global__ void reverseMany(float *x) {
  __shared__ float copy[256];
  for (int k = 0; k < 8; ++k) {
    copy[threadIdx.x] = x[k * 256 + threadIdx.x];
    __syncthreads();
    x[k * 256 + threadIdx.x] = copy[255 - threadIdx.x];
    // CHECK: x[k * 256 + threadIdx.x] = copy[255 - threadIdx.x];
    // CHECK-NEXT: __syncthreads();
  }
}

__global__ void clear(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = 0;
  // CHECK: if (i >= n)
  // CHECK-NEXT: return;
  // CHECK-NEXT: x[i] = 0;
}

__global__ void corner(char *x, int columns) {
  int row = blockIdx.x;
  int at = row * columns + threadIdx.x;
  x[at] = 0;
  // CHECK: long long at = static_cast<long long>(row) * columns + threadIdx.x;
}

void shapes(float *x, char *image) {
  reverse<<<1, 256>>>(x);
  reverseMany<<<1, 256>>>(x);
  corner<<<60000, 32>>>(image, 60000);
}

void cleared(int n) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  clear<<<(n + 255) / 256, 256>>>(x, n);
  cudaFree(x);
}
