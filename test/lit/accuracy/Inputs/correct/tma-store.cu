// The kernel writes d through a tensor map.
// silent: redundant-transfer
#if CUDART_VERSION >= 12000
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void inc(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
__global__ void st(const __grid_constant__ CUtensorMap m) { __shared__ alignas(128) float s[256]; s[threadIdx.x] = blockIdx.x; asm volatile("fence.proxy.async;"); __syncthreads(); if (!threadIdx.x) { asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {%1}], [%2];" ::"l"(&m), "r"(blockIdx.x * 256), "r"((unsigned)__cvta_generic_to_shared(s))); asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"); } }
int main() { float *h = (float *)malloc(B), *d; cudaMalloc(&d, B); CUtensorMap m; cuuint64_t dim = N, str = 0; cuuint32_t box = 256, el = 1;
  cuTensorMapEncodeTiled(&m, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 1, d, &dim, &str, &box, &el, CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  for (int t = 0; t < 10; ++t) { st<<<N / 256, 256>>>(m); cudaMemcpy(h, d, B, cudaMemcpyDeviceToHost); printf("%f", h[0]); inc<<<1,1>>>(d); } 
  for (int t = 0; t < 10; ++t) { h[0] = t; cudaMemcpy(d, h, B, cudaMemcpyHostToDevice); st<<<N / 256, 256>>>(m); cudaMemcpy(h, d, B, cudaMemcpyDeviceToHost); printf("%f", h[1]); } }
#endif
