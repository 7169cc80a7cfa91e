// What the standard library works out from the program's numbers is no input to be chosen.
// RUN: cudamem-lint --fail-on=never %s | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cstdlib>
#include <numeric>
#include <utility>

__global__ void fill(int *x, int n) {
  if (int i = blockIdx.x * 64 + threadIdx.x; i < n)
    x[i] = 0;
}

static size_t reserve(size_t &top, size_t bytes) { return std::exchange(top, top + (bytes + 255) / 256 * 256); }

void carves(int n) {
  size_t top = 0;
  reserve(top, n);
  size_t second = reserve(top, n * sizeof(int));
  char *arena;
  cudaMalloc(&arena, top);
  fill<<<(n + 63) / 64, 64>>>(reinterpret_cast<int *>(arena + second), n);
  cudaFree(arena);
}

void alignsToBoth() {
  int one = 12, other = 8;
  int offset = std::lcm(one, other);
  char *arena;
  cudaMalloc(&arena, offset + 256);
  fill<<<1, 64>>>(reinterpret_cast<int *>(arena + offset), 64);
  cudaFree(arena);
}

void checksItsProduct(int n) {
  int offset;
  if (__builtin_mul_overflow(n, sizeof(int), &offset))
    return;
  char *arena;
  cudaMalloc(&arena, size_t(offset) + 256);
  fill<<<1, 64>>>(reinterpret_cast<int *>(arena + offset), 64);
  cudaFree(arena);
}

void keepsItsProduct() {
  size_t bytes;
  if (__builtin_mul_overflow(16, sizeof(int), &bytes))
    return;
  int *x;
  cudaMalloc(&x, bytes);
  cudaMemset(x, 0, 128);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}64{{.*}}[out-of-bounds]
  cudaFree(x);
}

void handsOver() {
  int *first, *second;
  cudaMalloc(&first, 128);
  second = std::exchange(first, nullptr);
  cudaFree(first);
  fill<<<1, 64>>>(second, 32);
  cudaFree(second);
  cudaFree(second);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaFree' uses '{{first|second}}' after it was freed
}
