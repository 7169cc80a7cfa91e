// RUN: %rewrites
#ifndef SIDE
#define SIDE 32
#endif
#define CELL(row, column) cells[(row) * 32 + (column)]
// CHECK: #define CELL(row, column) cells[padded((row) * 32 + (column))]

__global__ void flat(float *out) {
  __shared__ float cells[32 * 32]; // One tile.
  // CHECK: cells[(32 * 32) + (32 * 32) / 32]; // One tile.
  // CHECK: const auto padded = [](unsigned i) { return i + i / 32; };
  for (int row = 0; row < 32; ++row)
    CELL(row, threadIdx.x) = row;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k)
    sum += CELL(threadIdx.x, k * 5 % 32);
  out[blockIdx.x * 32 + threadIdx.x] = sum;
}

__global__ void byMacro(float *out) {
  __shared__ float tile[SIDE][SIDE];
  // CHECK: tile[SIDE][SIDE + 1];
  for (int row = 0; row < 32; ++row)
    tile[row][threadIdx.x] = row;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k)
    sum += tile[threadIdx.x][k * 5 % 32];
  out[blockIdx.x * 32 + threadIdx.x] = sum;
}

__global__ void dynamic(float *out) {
  extern __shared__ float words[];
  for (int row = 0; row < 32; ++row)
    words[row * 32 + threadIdx.x] = row;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k)
    sum += words[threadIdx.x * 32 + k * 5 % 32];
  out[blockIdx.x * 32 + threadIdx.x] = sum;
  // CHECK: sum += words[padded(threadIdx.x * 32 + k * 5 % 32)];
}

__global__ void full(float *out) {
  __shared__ float tile[384][32];
  // CHECK: const auto swizzled = [](unsigned r, unsigned c) { return c ^ (r % 32); };
  for (int row = 0; row < 32; ++row)
    tile[row][threadIdx.x] = row;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < 32; ++k)
    sum += tile[threadIdx.x][k * 5 % 32];
  out[blockIdx.x * 32 + threadIdx.x] = sum;
  // CHECK: tile[threadIdx.x][swizzled(threadIdx.x, k * 5 % 32)]
}

void run(float *out, int bytes) {
  flat<<<65536, 32>>>(out);
  byMacro<<<65536, 32>>>(out);
  dynamic<<<65536, 32, bytes * 4>>>(out);
  // CHECK: dynamic<<<65536, 32, (bytes * 4) + (bytes * 4) / 32>>>(out);
  full<<<65536, 32>>>(out);
}
