// A host run that grows too long is finished in pieces, and no kernel is lost.
// RUN: cudamem-lint --all --fail-on=never %s 2>&1 | FileCheck %s

__global__ void step(float *x) { x[threadIdx.x] = 0; }

__global__ void last(float *x) {
  x[threadIdx.x * 8] = 0;
  // CHECK-DAG: :[[@LINE-1]]:3: note: uncoalesced access
  // CHECK-DAG: launched here with block 96
}

template <int Depth> void spread(float *x) {
  if constexpr (Depth == 0) {
    step<<<1, 32>>>(x);
  } else {
    for (int i = 0; i < 1000; ++i) {
      spread<Depth - 1>(x);
      spread<Depth - 1>(x);
    }
  }
}

static void finish(float *x) { last<<<1, 96>>>(x); }

// CHECK-DAG: the host code from 'main' on is so long that its later calls were analysed one by one
int main() {
  float *x;
  cudaMalloc(&x, 1 << 20);
  spread<12>(x);
  finish(x);
}
