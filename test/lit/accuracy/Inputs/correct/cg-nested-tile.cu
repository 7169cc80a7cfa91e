// meta_group_rank() of a tile cut from a warp tile counts within that warp (0..3).
// silent: out-of-bounds
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__global__ void k(float *out) {
  __shared__ float part[8][4];
  auto block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  auto oct = cg::tiled_partition<8>(warp);
  if (oct.thread_rank() == 0) part[warp.meta_group_rank()][oct.meta_group_rank()] = 1.f;
  block.sync();
  if (threadIdx.x < 32) out[threadIdx.x] = part[threadIdx.x / 4][threadIdx.x % 4];
}
int main() { float *o; cudaMalloc(&o, 128); k<<<1, 256>>>(o); }
