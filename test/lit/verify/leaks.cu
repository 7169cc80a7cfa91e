// REQUIRES: verify, nvcc, gpu
//
// RUN: %verify-both(memory-leak)

// The second run's probes are those of the faults, on code without them.
constexpr bool Fixed = false;

static float *make() {
  float *p;
  cudaMalloc(&p, 1024);
  return p;
}

void forgetsOne() {
  float *kept = make();
  float *lost = make();
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 3 of 3 allocations are never freed: 3,072 bytes
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: each allocation of this line is freed
  cudaFree(kept);
  if (Fixed)
    cudaFree(lost);
}

struct Pair {
  float *first, *second;
  Pair() {
    cudaMalloc(&first, 256);
    cudaMallocHost(&second, 512);
  }
  ~Pair() {
    cudaFree(first);
    if (Fixed)
      cudaFreeHost(second);
  }
};

void usesObject() {
  Pair pair;
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 1 of 1 allocation is never freed: 512 bytes
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted:
}

void allocatesAgain() {
  float *p = nullptr;
  for (int i = 0; i < 8; ++i) {
    if (Fixed)
      cudaFree(p);
    cudaMalloc(&p, 1024);
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 7 of 8 allocations are never freed
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted:
  }
  cudaFree(p);
}

// Its destructor runs after the runtime has ended.
struct Keeper {
  float *kept[4];
  int count = 0;
  ~Keeper() {
    while (count)
      cudaFree(kept[--count]);
  }
} keeper;

void handsOver() {
  float *p;
  cudaMalloc(&p, 64);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: 2 of 2
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted:
  if (Fixed)
    keeper.kept[keeper.count++] = p;
}

int main() {
  for (int i = 0; i < 3; ++i)
    forgetsOne();
  usesObject();
  allocatesAgain();
  cudaDeviceReset();
  handsOver();
  handsOver();
}
