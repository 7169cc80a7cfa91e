// RUN: %check(uninitialised-memory)
// CHECK: 8 kernels analysed
#include <cub/warp/warp_reduce.cuh>

void fillElsewhere(float *x);
__global__ void fill(float *x) { x[threadIdx.x] = 1; }
__global__ void use(const float *x, float *out) { out[threadIdx.x] = x[threadIdx.x]; }

__global__ void scratch(float *own, float *out) {
  own[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = own[63 - threadIdx.x];
}

__global__ void list(int *items, int *sizes) {
  int size = sizes[blockIdx.x];
  for (int i = 0; i < size; ++i)
    if (items[i] == 7)
      return;
  items[size] = 7;
}

__global__ void exchange(int *slots) { atomicExch(&slots[threadIdx.x], 1); }

__global__ void partialWarps(const float *in, float *out) {
  __shared__ float sums[32];
  if (threadIdx.x % 32 == 0)
    sums[threadIdx.x / 32] = in[threadIdx.x];
  __syncthreads();
  float sum = sums[threadIdx.x % 32];
  float own;
  if (threadIdx.x < 2)
    own = sum;
  else
    own = 0;
  own += 1;
  out[threadIdx.x] = own;
}

__global__ void library(const float *in, float *out) {
  __shared__ cub::WarpReduce<float>::TempStorage storage[2];
  out[threadIdx.x] = cub::WarpReduce<float>(storage[threadIdx.x / 32]).Sum(in[threadIdx.x]);
}

float *fresh() {
  float *x;
  cudaMalloc(&x, 256);
  return x;
}

void run(float *host, float *out, int mode) {
  float *byKernel = fresh(), *byUnseen = fresh(), *inParts = fresh(), *byCase = fresh(), *perhaps;
  fill<<<1, 64>>>(byKernel);
  use<<<1, 64>>>(byKernel, out);
  fillElsewhere(byUnseen);
  use<<<1, 64>>>(byUnseen, out);
  cudaMemcpy(inParts, host, 128, cudaMemcpyHostToDevice);
  use<<<1, 32>>>(inParts, out);
  cudaMemset(inParts + 32, 0, 128);
  use<<<1, 64>>>(inParts, out);
  if (mode == 4 || mode == 5)
    fill<<<1, 64>>>(byCase);
  use<<<mode, 64>>>(byCase, out);
  scratch<<<1, 64>>>(fresh(), out);
  list<<<1, 1>>>((int *)fresh(), (int *)out);
  exchange<<<1, 64>>>((int *)fresh());
  partialWarps<<<1, 64>>>(host, out);
  library<<<1, 64>>>(host, out);
  if (mode)
    cudaMalloc(&perhaps, 4);
  if (mode)
    cudaFree(perhaps);
}

// The graph runs only once the buffer is set.
void captured(float *out, cudaStream_t stream) {
  float *x = fresh();
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  use<<<1, 64, 0, stream>>>(x, out);
  cudaStreamEndCapture(stream, &graph);
  cudaMemset(x, 0, 256);
}

__global__ void loadThenReturn(const float *x, float *out, int n) {
  float value = x[threadIdx.x];
  if (threadIdx.x >= n)
    return;
  out[threadIdx.x] = value;
}

void padded(const float *host, float *out) {
  float *x = fresh();
  cudaMemcpy(x, host, 50 * sizeof(float), cudaMemcpyHostToDevice);
  loadThenReturn<<<1, 64>>>(x, out, 50);
}
