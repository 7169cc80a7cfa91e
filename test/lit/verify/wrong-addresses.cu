// REQUIRES: verify, nvcc, gpu
//
// RUN: not cudamem-lint --verify %s | FileCheck %s

// The load would stop the kernel before its store.
__global__ void copyVectors(const float *in, float *out) {
  float4 moved = reinterpret_cast<const float4 *>(in + 1)[threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: an instruction moves 16 bytes at an address that is 4 past
  reinterpret_cast<float4 *>(out + 2)[threadIdx.x] = moved;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: an instruction moves 16 bytes at an address that is 8 past
}

__global__ void carve(double *out) {
  extern __shared__ char scratch[];
  double *sums = reinterpret_cast<double *>(scratch + 4);
  sums[threadIdx.x] = out[threadIdx.x];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: an instruction moves 8 bytes at an address that is 4 past
  __syncthreads();
  out[threadIdx.x] = sums[31 - threadIdx.x];
}

__global__ void clearRows(float *x, unsigned width) {
  x[blockIdx.x * width + threadIdx.x] = 0;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the warp uses the wrapped offsets
}

__global__ void scaleRows(float *x, int width) {
  x[int(blockIdx.x) * width + int(threadIdx.x)] *= 2;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the warp uses the wrapped offsets, bytes -
}

__global__ void count(const unsigned *keys, int *bins) {
  bins[(blockIdx.x << 24) + keys[threadIdx.x]] = 1;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: it touches bytes 67108864 to 67108867
}

__global__ void overrunOwn(float *out) {
  float own[4] = {};
  for (int i = 0; i <= 4; ++i)
    own[i] = out[i];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} inconclusive: a per-thread array
  out[threadIdx.x] = own[threadIdx.x % 4];
}

__global__ void clearItems(float *x, int items) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 1.0f / items;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the threads past the count store too
}

void clearAll(float *x, int items) {
  clearItems<<<(items + 255) / 256, 256>>>(x, items);
}

// More than any GPU has.
void launchOnHugeBuffer() {
  float *x;
  cudaMalloc(&x, size_t(1) << 39);
  clearRows<<<1 << 17, 32>>>(x, 1 << 20);
  scaleRows<<<3 << 10, 32>>>(x, 1 << 20);
}

void launchOnSmallBuffers() {
  float *in, *out;
  cudaMalloc(&in, 4096);
  cudaMalloc(&out, 4096);
  copyVectors<<<1, 32>>>(in, out);
  carve<<<1, 32, 512>>>(reinterpret_cast<double *>(out));
  count<<<2, 32>>>(reinterpret_cast<unsigned *>(in), reinterpret_cast<int *>(out));
  overrunOwn<<<1, 32>>>(out);
}

int main() {
  int side = 50000;
  float *square;
  int elements = side * side;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: cudaMalloc is given -7179869184 bytes
  cudaMalloc(&square, elements * sizeof(float));
}
