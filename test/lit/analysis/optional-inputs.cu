// A check in the branch that reads an input limits the values that are tried and assumed.
// RUN: %check(out-of-bounds)
// RUN: cudamem-lint --by-place --all --fail-on=never --checks=missing-barrier,uncoalesced-access %s \
// RUN:   | FileCheck %s --check-prefix=LIMIT
#include <cstdlib>

bool isQuiet();

__global__ void unguarded(float *x) {
  x[blockIdx.x * 64 + threadIdx.x] = 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 257, {{.*}}]
}

__global__ void unguardedForAll(float *x) {
  x[blockIdx.x * 64 + threadIdx.x] = 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with {{.*}} = 1025, {{.*}}]
}

__global__ void wholeBlocks(float *x) { x[blockIdx.x * 64 + threadIdx.x] = 1; }

__global__ void strided(float *x, int width) {
  x[threadIdx.x * width] = 1;
  // LIMIT: :[[@LINE-1]]:{{.*}} uncoalesced {{.*}} assuming 'width' is 128
}

__global__ void rotate(float *x, int width) {
  extern __shared__ float row[];
  row[threadIdx.x] = 1;
  x[threadIdx.x] = row[(threadIdx.x + 1) % width];
  // LIMIT: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'width' = 128, {{.*}}[missing-barrier]
}

static float *floats(int count) {
  float *x;
  cudaMalloc(&x, count * sizeof(float));
  return x;
}

int main(int argc, char **argv) {
  int n = 128, whole = 128;
  if (argc > 1) {
    n = atoi(argv[1]);
    if (n < 1 || n > 500)
      return 1;
  }
  if (argc > 2) {
    whole = atoi(argv[2]);
    if (whole < 1 || whole % 64)
      return 1;
  }
  unguarded<<<(n + 63) / 64, 64>>>(floats(n));
  wholeBlocks<<<(whole + 63) / 64, 64>>>(floats(whole));
}

void behindUnseenFlag(const char *text) {
  int width = 128;
  if (!isQuiet()) {
    width = atoi(text);
    if (width > 128)
      return;
  }
  float *x = floats(width * width);
  strided<<<1, width>>>(x, width);
  rotate<<<1, width, width * sizeof(float)>>>(x, width);
  cudaFree(x);
}

struct Settings {
  int size;
};

// The field is read on every path, so its check in one branch limits nothing.
void checkedOnRequest(const Settings *given) {
  if (isQuiet())
    if (given->size > 500)
      return;
  float *x = floats(given->size);
  unguardedForAll<<<(given->size + 63) / 64, 64>>>(x);
  cudaFree(x);
}
