// Sums stand for the whole launch, though few warps and iterations are run.
// RUN: cudamem-lint --fail-on=never --accesses --format=json %s | FileCheck %s

__global__ void sampled(float *x, const int *index, int offset) {
  for (int k = 0; k < 1000; ++k)
    x[k * 128 + threadIdx.x] = 0;
  // CHECK: "accesses"
  // CHECK: "line": [[@LINE-2]],
  // CHECK: "requests": 40000,
  // CHECK-NEXT: "actual": 160000,
  // CHECK-NEXT: "ideal": 160000,
  // CHECK-NEXT: "basis": "exact"
  x[offset + threadIdx.x] = 0;
  // CHECK: "line": [[@LINE-1]],
  // CHECK: "requests": 40,
  // CHECK: "basis": "assumed"
  x[threadIdx.x + index[threadIdx.x] % 2] = 0;
  // CHECK: "line": [[@LINE-1]],
  // CHECK: "actual": null,
  // CHECK-NEXT: "ideal": null,
  // CHECK-NEXT: "basis": "unknown"
}

void run(float *x, const int *index, int offset) {
  sampled<<<10, 128>>>(x, index, offset);
}
