// REQUIRES: verify, nvcc
//
// The probes are built for the named variant of the target, and with macros
// that no shell has read.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: not cudamem-lint --arch=sm_90a --verify-bundle=probes %s -- \
// RUN:   '-DWORDS="$(touch %t/ran) `touch %t/ran` $HOME"' '-DFIRST(a,b)=a' -DNDEBUG
// RUN: sh probes/run.sh sm_90
// RUN: FileCheck %s --implicit-check-not=failure < probes/results.txt
// RUN: not ls ran
// CHECK-DAG: kernel name="_Z6spreadPf"
// CHECK-DAG: step id="program-

#include <cassert>

static_assert(WORDS[0] == '$' && WORDS[sizeof WORDS - 6] == '$');

__global__ void spread(float *out) {
  assert(undeclared);
  asm volatile("wgmma.fence.sync.aligned;");
  out[threadIdx.x * FIRST(32, 1)] = 1;
}

int main(int count, char **) {
  float *out;
  cudaMalloc(&out, 1 << 20);
  spread<<<count, 128>>>(out);
}
