// RUN: cudamem-lint --fail-on=never --checks=out-of-bounds,missing-barrier %s \
// RUN:   | FileCheck %s --implicit-check-not=error:
// Each overrun shows the value that an H200 gives. All else is correct.
#include <cooperative_groups.h>
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

#define SHOW(thread, value)                                                    \
  const int shown = value;                                                     \
  if (threadIdx.x == thread) out[1000 + shown] = 0

__global__ void butterflyBack(char *out) { SHOW(18, __shfl_xor_sync(~0u, threadIdx.x, 16, 16)); }
// CHECK: :[[@LINE-1]]:{{.*}}error: {{.*}}element 1,002 of
__global__ void butterflyOn(char *out) { SHOW(3, __shfl_xor_sync(~0u, threadIdx.x, 16, 16)); }
// CHECK: :[[@LINE-1]]:{{.*}}error: {{.*}}element 1,003 of
__global__ void farDown(char *out) { SHOW(3, __shfl_down_sync(~0u, threadIdx.x, 33)); }
// CHECK: :[[@LINE-1]]:{{.*}}error: {{.*}}element 1,004 of
__global__ void narrowProduct(char *out) { SHOW(3, __mul24(threadIdx.x + 0xffffff, 2)); }
// CHECK: :[[@LINE-1]]:{{.*}}error: {{.*}}element 1,004 of
__global__ void halfVotes(char *out) { SHOW(17, __popc(__ballot_sync(threadIdx.x < 16 ? 0xffff : 0xffff0000, threadIdx.x < 20))); }
// CHECK: :[[@LINE-1]]:{{.*}}error: {{.*}}element 1,004 of

__device__ auto eighths() { return cg::tiled_partition<8>(cg::tiled_partition<32>(cg::this_thread_block())); }
__device__ int place(cg::thread_block_tile<8> tile) { return tile.meta_group_rank() * 100 + tile.meta_group_size(); }
__global__ void nestedTile(char *out) { SHOW(42, eighths().meta_group_rank()); }
// CHECK: :[[@LINE-1]]:{{.*}}error: {{.*}}element 1,001 of
__global__ void erasedParent(char *out) { SHOW(42, place(eighths())); }
// CHECK: :[[@LINE-1]]:{{.*}}error: {{.*}}element 1,104 of

#define EXCHANGE(wait)                                                         \
  __shared__ char s[64];                                                       \
  s[threadIdx.x] = out[threadIdx.x];                                           \
  wait;                                                                        \
  out[threadIdx.x] = s[63 - threadIdx.x]

__global__ void cluster(char *out) { EXCHANGE(__cluster_barrier_arrive(); __cluster_barrier_wait()); }
__global__ void commented(char *out) { EXCHANGE(asm volatile("// wait; for all\n bar.sync 0;")); }
__global__ void byMbarrier(char *out) {
  __shared__ __mbarrier_t gate;
  if (!threadIdx.x) __mbarrier_init(&gate, 64);
  __syncthreads();
  EXCHANGE(auto token = __mbarrier_arrive(&gate); while (!__mbarrier_test_wait(&gate, token)) {});
}
__global__ void byCounter(char *out) {
  __shared__ int arrived;
  if (!threadIdx.x) arrived = 0;
  __syncthreads();
  EXCHANGE(__threadfence_block(); atomicAdd(&arrived, 1); while (*(volatile int *)&arrived < 64) {} __threadfence_block());
}
__global__ void fenceAlone(char *out) { EXCHANGE(__threadfence_block()); }
// CHECK: :[[@LINE-1]]:{{.*}}error: {{.*}}[missing-barrier]

__global__ void zeroFill(char *in) {
  __shared__ __align__(16) char s[64 * 16];
  int at = threadIdx.x * 16, bytes = max(0, min(16, 1000 - at));
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"((unsigned)__cvta_generic_to_shared(s + at)), "l"(in + at), "r"(bytes));
  __pipeline_memcpy_async(s + at, in + at, 16, 16 - bytes);
}
__global__ void jumpedOver(char *out) {
  asm volatile("{ .reg .pred p; setp.ge.u32 p, %1, 10; @p bra DONE; st.global.u8 [%0], 0; DONE: }" ::"l"(out + 100 * threadIdx.x), "r"(threadIdx.x));
}

int main() {
  char *out;
  cudaMalloc(&out, 1000);
  for (auto kernel : {butterflyBack, butterflyOn, farDown, narrowProduct, halfVotes, nestedTile, erasedParent,
                      cluster, commented, byMbarrier, byCounter, fenceAlone, zeroFill, jumpedOver})
    kernel<<<1, 64>>>(out);
}
