// RUN: %check(index-overflow)
// CHECK: 5 kernels analysed
#include <climits>
#include <cstdint>

__global__ void widened(float *x, int columns) { x[size_t(blockIdx.x) * columns] = 0; }
void inTime(float *x, int rows, int columns) { widened<<<rows, 1>>>(x, columns); }

__global__ void bounded(float *x, int columns) { x[int(blockIdx.x) * columns] = 0; }
void refused(float *x, int64_t rows, int64_t columns) {
  if (rows * columns > INT_MAX)
    return;
  bounded<<<rows, 1>>>(x, columns);
}

__global__ void hashed(int *table, unsigned seed) {
  unsigned hash = (threadIdx.x + seed) * 2654435761U + 12345678U * blockIdx.x;
  table[hash % 1000] = table[hash >> 22] + table[hash & 255];
}

__global__ void modular(float *x, int step) { x[threadIdx.x - 1 + 1] = x[threadIdx.x + 64 + step * 2]; }

// Only the lanes that the guard turns away wrap.
__global__ void turnedAway(char *x) {
  int lane = threadIdx.x, at = lane * 100000000;
  if (lane < 8)
    x[at] = 0;
}

void others(int *table, float *x) {
  unsigned seed = 77777777;
  hashed<<<1000, 32>>>(table, seed * 999);
  modular<<<1, 32>>>(x, -3);
  turnedAway<<<1, 32>>>((char *)x);
}
