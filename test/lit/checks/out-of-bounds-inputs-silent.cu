// These fail only for inputs that the program refuses, or never meant.
// RUN: cudamem-lint --checks=out-of-bounds %s | FileCheck %s
// CHECK: {{^no findings|^[0-9]+ notes?}}
#include <cassert>
#include <cstdlib>

__global__ void guarded(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
__global__ void whole(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void checkedElsewhere(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void fixed(float *x, int n) { x[n] = 0; }
__global__ void shifted(float *x, int offset) { x[blockIdx.x + offset] = 0; }
__global__ void strided(float *x, int stride) { x[blockIdx.x * stride] = 0; }
void validate(int n);

int main(int, char **argv) {
  int n = atoi(argv[1]), rows = atoi(argv[2]);
  float *x, *padded, *table;
  int blocks = (n + 255) / 256;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&padded, blocks * 256 * sizeof(float));
  cudaMalloc(&table, 2000);
  guarded<<<blocks, 256>>>(x, n);
  whole<<<blocks, 256>>>(padded);
  whole<<<n / 256, 256>>>(x);
  fixed<<<1, 1>>>(table, n);
  shifted<<<n, 1>>>(x, rows - 1);
  if (rows % 2 == 0) {
    assert(n % 256 == 0);
    whole<<<blocks, 256>>>(x);
  }
  validate(n);
  checkedElsewhere<<<blocks, 256>>>(x);
}

// A caller may always keep these in step.
void related(int rows, int columns, int count, int offset, int stride) {
  float *x;
  cudaMalloc(&x, count * sizeof(float));
  cudaMemset(x, 0, rows * columns * sizeof(float));
  shifted<<<count, 1>>>(x, offset);
  strided<<<count, 1>>>(x, stride);
}

void share(size_t count, int percent) {
  float *x;
  cudaMalloc(&x, count * sizeof(float));
  cudaMemset(x, 0, count * (100 - percent) / 100 * sizeof(float));
}

// The table is long enough for the least that the check lets through.
__device__ int counters[17];
void octaves(int count) {
  if (count < 3)
    return;
  int *first;
  cudaGetSymbolAddress((void **)&first, counters);
  cudaMemset(first + 2 * count, 0, sizeof(int));
}

// The caller's buffer has a slot for each thread.
__global__ void partialSums(const float *x, int n, float *sums) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = i; k < n; k += gridDim.x * blockDim.x)
    sum += x[k];
  sums[i] = sum;
}
void sum(const float *x, int n, float *sums) { partialSums<<<(n + 127) / 128, 128>>>(x, n, sums); }

// A product moves by the same step only once, and must not be taken for a counter.
__device__ int product(int n, int count) {
  int result = 1;
  for (int i = 0; i < count; ++i)
    result *= n--;
  return result;
}
__global__ void lookUp(float *out, int n) {
  float table[32];
  table[product(n, 2) % 32] = 1;
  table[product(3, 4)] = 2;
  *out = table[0];
}
void look(float *out, int n) { lookUp<<<n, 1>>>(out, 5); }

struct DeviceRecord { int warp_size; };
__global__ void sumWarps(float *out) {
  extern __shared__ float sums[];
  sums[threadIdx.x / 32] = out[threadIdx.x];
}
void byRecordedWarpSize(float *out, const DeviceRecord &device, int n) {
  int block = min((n + device.warp_size - 1) / device.warp_size * device.warp_size, 256);
  sumWarps<<<1, block, block / device.warp_size * sizeof(float)>>>(out);
}

// The second piece is copied only when there is one.
void inPieces(const char *text, size_t length) {
  char *copy;
  cudaMalloc(&copy, length);
  constexpr size_t Piece = 1 << 19;
  for (size_t at = 0; at < length; at += Piece)
    cudaMemcpy(copy + at, text + at, min(Piece, length - at), cudaMemcpyHostToDevice);
}

// Its items are the rows of its blocks.
__global__ void byRow(float *x, int n) {
  if (int row = blockIdx.x * 32 + threadIdx.y; row < n)
    x[row * 32 + threadIdx.x] = 0;
}
void rows(float *x, int n) { byRow<<<(n + 31) / 32, dim3(32, 32)>>>(x, n); }
