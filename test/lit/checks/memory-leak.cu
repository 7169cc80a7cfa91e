// RUN: %check(memory-leak)
__global__ void touch(float *x) { x[threadIdx.x] = 0; }

static float *make(size_t bytes) {
  float *p;
  cudaMalloc(&p, bytes);
  return p;
}

void forgetsOne() {
  float *kept = make(1024);
  float *lost = make(1024);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'lost' is never freed: each call of 'forgetsOne' loses 1,024 bytes of memory from 'cudaMalloc' [memory-leak]
  // CHECK: note: allocated here
  touch<<<1, 32>>>(lost);
  cudaFree(kept);
}

int freesOnlyOnFailure(int n) {
  if (n <= 0)
    return 0;
  float *staging;
  cudaMallocHost(&staging, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'staging' is never freed{{.*}}cudaMallocHost{{.*}}]
  if (cudaDeviceSynchronize() != cudaSuccess) {
    cudaFreeHost(staging);
    return 1;
  }
  return 0;
}

struct Pair {
  float *first, *second;
  Pair() {
    cudaMalloc(&first, 256);
    cudaMalloc(&second, 256);
  }
  ~Pair() { cudaFree(first); }
};

void usesObject() {
  Pair pair;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: '{{.*}}second' is never freed{{.*}}]
  touch<<<1, 32>>>(pair.second);
}

class Solver {
  float *state, *scratch;

public:
  Solver() {
    cudaMalloc(&state, 256);
    cudaMalloc(&scratch, 256);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: '{{.*}}scratch' is never freed: each call of 'Solver::~Solver'{{.*}}]
  }
  ~Solver() { cudaFree(state); }
  void step() { touch<<<1, 32>>>(scratch); }
};

void allocatesAgain(int steps) {
  float *p = nullptr;
  for (int i = 0; i < steps; ++i) {
    cudaMalloc(&p, 1024);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'p' is never freed: each iteration loses{{.*}}]
    touch<<<1, 32>>>(p);
  }
  cudaFree(p);
}

#ifdef PROGRAM
// RUN: cudamem-lint --all --fail-on=never --checks=memory-leak %s -- -DPROGRAM | FileCheck %s --check-prefix=PROGRAM
void once() {
  float *p;
  cudaMalloc(&p, 1024);
  // PROGRAM-DAG: :[[@LINE-1]]:{{[0-9]+}}: note: 'p' is never freed
}

void often() {
  float *p;
  cudaMalloc(&p, 1024);
  // PROGRAM-DAG: :[[@LINE-1]]:{{[0-9]+}}: warning: 'p' is never freed
}

int main() {
  for (int i = 0; i < 100; ++i)
    often();
  once();
}
#endif

float *workspace;
void allocatesTwice() {
  cudaMalloc(&workspace, 4096);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'workspace' is never freed: each call of 'allocatesTwice'{{.*}}]
  cudaMalloc(&workspace, 4096);
}
