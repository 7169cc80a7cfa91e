// Text gives faults first, and then each cause once, by the time that it costs.
// RUN: cudamem-lint --fail-on=never %s | FileCheck %s --implicit-check-not=warning:
// RUN: cudamem-lint --fail-on=never --by-place %s | grep -c 'warning: uncoalesced' | grep -x 3
// RUN: cudamem-lint --fail-on=never --format=json %s | grep -c '"speedup"' | grep -x 3
// RUN: cudamem-lint --fail-on=never --format=html %s | grep -c '<article' | grep -x 3

// CHECK: error: {{.*}} [out-of-bounds]
// CHECK: warning: {{.*}} 'often'
// CHECK: note: this kernel would be about {{[0-9.]+}}x faster without it
// CHECK: note: from the same cause: {{.*}} 'often'
// CHECK: warning: {{.*}} 'once'

__global__ void first(float *once) { once[(blockIdx.x * 256 + threadIdx.x) * 16] = 0; }

__global__ void step(float *often) {
  int at = (blockIdx.x * 256 + threadIdx.x) * 16;
  often[at] = 0;
  often[at + 8] = 0;
}

// Starting it takes longer than its waste.
__global__ void tiny(float *small) { small[threadIdx.x * 16] = 0; }

__global__ void past(float *x) { x[1 << 28] = 0; }

int main() {
  float *x;
  cudaMalloc(&x, 1 << 30);
  first<<<65536, 256>>>(x);
  for (int k = 0; k < 1000; ++k)
    step<<<8192, 256>>>(x);
  tiny<<<1, 32>>>(x);
  past<<<1, 1>>>(x);
  cudaFree(x);
}
