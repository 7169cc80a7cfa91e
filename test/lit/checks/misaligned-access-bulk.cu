// RUN: %check(misaligned-access)

#define FETCH(to, from, bytes)                                                    \
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes " \
               "[%0], [%1], %2, [%3];" ::"r"(unsigned(__cvta_generic_to_shared(to))), \
               "l"(from), "r"(bytes), "r"(barrier))

__global__ void fetch(const float *in, unsigned barrier) {
  __shared__ alignas(16) float tile[1024];
  FETCH(tile + 4, in + 8, 512);
  FETCH(tile, in, 500);
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} 500 bytes in bulk {{.*}} its size must be a multiple of 16{{.*}}]
  FETCH(tile + 2, in, 512);
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}} at byte 8 of 'tile', but its address must be a multiple of 16{{.*}}]
}
void run(const float *in, unsigned barrier) { fetch<<<1, 1>>>(in, barrier); }
