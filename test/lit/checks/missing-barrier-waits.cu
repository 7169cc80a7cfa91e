// Copies that end at an mbarrier, a pipeline or a group's wait.
// RUN: %check(missing-barrier --arch=sm_90)
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
namespace cg = cooperative_groups;

template <bool Waits> __device__ void byGroup(float *x) {
  __shared__ float tile[128];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, tile, x, sizeof tile);
  if (Waits)
    cg::wait(block);
  block.sync();
  if (Waits)
    x[threadIdx.x] = tile[threadIdx.x];
  else
    x[threadIdx.x] = -tile[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'tile' is read before the copy into it has been waited for{{.*}}]
  // CHECK: note: the copy starts here
}

template <bool Waits> __device__ void byPipeline(float *x) {
  __shared__ float stage[128];
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(stage + threadIdx.x, x + threadIdx.x, sizeof(float), pipe);
  pipe.producer_commit();
  if (Waits) {
    pipe.consumer_wait();
    x[threadIdx.x] = stage[threadIdx.x];
  } else {
    x[threadIdx.x] = -stage[threadIdx.x];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'stage' is read before the copy{{.*}}]
  }
}

template <int Waiter> __device__ void inBulk(float *x) {
  __shared__ alignas(16) float rows[128];
  __shared__ unsigned long long arrived;
  unsigned to = __cvta_generic_to_shared(rows), bar = __cvta_generic_to_shared(&arrived);
  if (threadIdx.x == 0) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 512, [%2];" ::"r"(to), "l"(x), "r"(bar));
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], 512;" ::"r"(bar));
  }
  if (threadIdx.x == Waiter)
    asm volatile("{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], 0; @!p bra again; }" ::"r"(bar));
  __syncthreads();
  if (Waiter >= 0)
    x[threadIdx.x] = rows[threadIdx.x];
  else
    x[threadIdx.x] = -rows[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'rows' is read before the copy{{.*}}]
}

template <void (*Body)(float *)> __global__ void kernel(float *x) { Body(x); }

void run(float *x) {
  kernel<byGroup<true>><<<1, 128>>>(x);
  kernel<byGroup<false>><<<1, 128>>>(x);
  kernel<byPipeline<true>><<<1, 128>>>(x);
  kernel<byPipeline<false>><<<1, 128>>>(x);
  kernel<inBulk<0>><<<1, 128>>>(x);
  kernel<inBulk<32>><<<1, 128>>>(x);
  kernel<inBulk<-1>><<<1, 128>>>(x);
}
