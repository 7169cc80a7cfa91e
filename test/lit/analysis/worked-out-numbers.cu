// A number that passes through the standard library is not taken to be free to choose.
// RUN: cudamem-lint --fail-on=never %s | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <algorithm>
#include <atomic>
#include <deque>
#include <iostream>
#include <numeric>
#include <string>
#include <tuple>
#include <vector>

__global__ void fill(int *x) { x[threadIdx.x] = 0; }
__global__ void fillAsTyped(int *x) { x[threadIdx.x] = 0; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'typed' = 1025, {{.*}}[misaligned-access]

template <void Kernel(int *) = fill> static void fillAt(size_t offset) {
  char *arena;
  cudaMalloc(&arena, offset + 256);
  Kernel<<<1, 64>>>(reinterpret_cast<int *>(arena + offset));
  cudaFree(arena);
}

struct Block {
  size_t offset, bytes;
};

void typedIn() {
  size_t typed;
  std::cin >> typed;
  fillAt<fillAsTyped>(typed);
}

void bumped() {
  std::atomic<size_t> top{256};
  fillAt(top.fetch_add(256));
}

void bumpedByBuiltin() {
  size_t top = 256;
  fillAt(__atomic_fetch_add(&top, 256, __ATOMIC_RELAXED));
  fillAt(top);
}

void summed() {
  std::vector<int> sizes{256, 512};
  fillAt(std::accumulate(sizes.begin(), sizes.end(), 0));
}

void scanned() {
  size_t sizes[] = {256, 512, 256}, ends[3];
  std::partial_sum(sizes, sizes + 3, ends);
  fillAt(ends[1]);
}

void transformed() {
  size_t sizes[] = {1, 2, 3};
  std::transform(sizes, sizes + 3, sizes, [](size_t count) { return count * 256; });
  fillAt(sizes[1]);
}

void unpacked() {
  size_t first, second;
  std::tie(first, second) = std::make_pair(256, 512);
  fillAt(second);
}

void queued() {
  std::deque<Block> spare;
  spare.push_back({256, 256});
  fillAt(spare.front().offset);
}

void erased() {
  std::vector<Block> blocks{{512, 256}, {256, 256}};
  blocks.erase(blocks.begin());
  fillAt(blocks[0].offset);
}
