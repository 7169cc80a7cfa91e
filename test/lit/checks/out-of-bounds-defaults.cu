// Options that are looked for with `std::find` keep their defaults.
// RUN: %check(out-of-bounds)
#include <algorithm>
#include <sstream>
#include <string>

static int option(char **begin, char **end, const std::string &name, int value) {
  if (char **at = std::find(begin, end, name); at != end && ++at != end)
    std::istringstream(*at) >> value;
  return value;
}

__global__ void clear(float *x, int columns) {
  x[blockIdx.x * columns + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: with no arguments, thread 0 of block 63 writes{{.*}}]
}

int main(int argc, char **argv) {
  int rows = option(argv, argv + argc, "-rows", 64);
  int columns = option(argv, argv + argc, "-columns", 128);
  float *x;
  cudaMalloc(&x, (rows - 1) * columns * sizeof(float));
  clear<<<rows, 32>>>(x, columns);
}
