// A witness names only the sizes that matter, and keeps a radius as it is.
// RUN: %check(index-overflow)
#include <cstdint>

__global__ void fill(float *x, int64_t side, int64_t count) {
  int64_t at = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'count' = {{[0-9]+}}, this index {{.*}}]
  if (at < count)
    x[at] = side;
}
void filled(float *x, int64_t side, int64_t count) { fill<<<(count + 255) / 256, 256>>>(x, side, count); }

void withHalo(float **volume, int x, int y, int z, int radius) {
  size_t cells = (x + 2 * radius) * (y + 2 * radius) * (z + 2 * radius);
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'x' = {{[0-9]+}} and 'y' = {{[0-9]+}}, this size {{.*}}]
  cudaMalloc(volume, cells);
}

struct Tensor { int sides[2]; };
#define SIDES(tensor) int rows = tensor->sides[0], columns = tensor->sides[1]

void byMacro(float **data, const Tensor *shape) {
  SIDES(shape);
  size_t cells = rows * columns;
  // CHECK-DAG: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'shape->sides[0]' = {{[0-9]+}} and 'shape->sides[1]' = {{.*}}]
  cudaMalloc(data, cells);
}
