// REQUIRES: verify, nvcc, gpu
//
// RUN: not cudamem-lint --verify --arch=sm_90 %s | FileCheck %s

__global__ void storeInBulk(float *out, unsigned bytes) {
  __shared__ alignas(16) float tile[256];
  tile[threadIdx.x] = 1;
  __syncthreads();
  unsigned from = __cvta_generic_to_shared(tile);
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
                 :: "l"(out), "r"(from), "r"(bytes));
  // CHECK: :[[@LINE-1]]:{{.*}} {{confirmed: it touches bytes 0 to 1023 of an object of 512|requires .target sm_90}}
}

void launch() {
  float *out;
  cudaMalloc(&out, 512);
  storeInBulk<<<1, 256>>>(out, 1024);
}
