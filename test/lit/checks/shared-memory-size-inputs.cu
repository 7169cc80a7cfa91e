// Sizes that come from inputs.
// RUN: %check(shared-memory-size)
#include <algorithm>

static __global__ void staged() {}
static __global__ void optedIn() {}

void allowed(int taps) {
  if (taps > 512)
    return;
  staged<<<1, 1024, taps * 128>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'taps' = 512, launch of 'staged' asks for 65,536 bytes{{.*}}]
  // CHECK: note: the code's own check allows this value
}

void capped(int taps) {
  int kept = taps < 2048 ? taps : 2048;
  staged<<<1, 1024, kept * 32>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'taps' = 16384, launch of 'staged' asks for 65,536 bytes{{.*}}]
}

void fitting(int taps) {
  if (taps > 256)
    return;
  staged<<<1, 1024, taps * 128>>>();
  cudaFuncSetAttribute(optedIn, cudaFuncAttributeMaxDynamicSharedMemorySize, taps * 256);
  optedIn<<<1, 1024, taps * 256>>>();
}
