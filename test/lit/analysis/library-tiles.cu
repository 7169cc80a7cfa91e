// RUN: cudamem-lint --by-place --fail-on=never --all --checks=uncoalesced-access,bank-conflict,missing-barrier %s \
// RUN:   | FileCheck %s --implicit-check-not='[uncoalesced-access]' --implicit-check-not='[bank-conflict]' \
// RUN:       --implicit-check-not='[missing-barrier]'
#include <cub/block/block_load.cuh>
#include <cub/block/block_store.cuh>
#include <mma.h>
using namespace nvcuda::wmma;

template <class Load, class Store> __device__ void move(const float *in, float *out, int valid) {
  __shared__ typename Load::TempStorage loading;
  __shared__ typename Store::TempStorage storing;
  float items[4];
  Load(loading).Load(in, items);
  Store(storing).Store(out, items, valid);
}
__global__ void coalesced(const float *in, float *out) {
  move<cub::BlockLoad<float, 128, 4, cub::BLOCK_LOAD_VECTORIZE>,
       cub::BlockStore<float, 128, 4, cub::BLOCK_STORE_WARP_TRANSPOSE>>(in, out, 500);
}

__global__ void direct(float *out) {
  float items[16] = {};
  // CHECK: [[@LINE+1]]:{{.*}} uncoalesced access writing 'out': 32 sectors a request where 4 would do{{.*}}]
  cub::BlockStore<float, 128, 16>().Store(out, items);
}

template <int Pitch> __device__ void multiply(const half (&tile)[16][Pitch], float *out) {
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  fragment<accumulator, 16, 16, 16, float> c;
  load_matrix_sync(a, &tile[0][0], Pitch);
  mma_sync(c, a, b, c);
  store_matrix_sync(out, c, 16, mem_row_major);
}
__global__ void fragments(float *out) {
  __shared__ __align__(32) half plain[16][64], padded[16][72];
  // CHECK: [[@LINE+1]]:{{.*}} 8-way bank conflict reading 'plain'{{.*}}]
  multiply(plain, out);
  multiply(padded, out);
}

// CHECK: [[@LINE+1]]:{{.*}} uncoalesced access reading 'from'{{.*}}]
__device__ float column(const float *from, int step) { return from[threadIdx.x * step]; }
__global__ void helped(const float *a, const float *b, float *out) {
  // CHECK: [[@LINE+1]]:{{.*}} note: for this call of 'column', though not for all
  out[threadIdx.x] = column(a, 2);
  for (int i = 0; i < 4; ++i)
    out[threadIdx.x] += column(b + 128 * i, 1);
}

// The iterations that a run skips commit groups too.
__global__ void pipelined(const float4 *in, float4 *out) {
  __shared__ float4 ring[64][32];
  for (int i = 0; i < 64; ++i) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(
                     &ring[i][threadIdx.x])), "l"(in + 32 * i + threadIdx.x));
    asm volatile("cp.async.commit_group;");
  }
  asm volatile("cp.async.wait_group 63;");
  __syncthreads();
  out[threadIdx.x] = ring[0][31 - threadIdx.x];
}

struct Tensors {
  void *data[64];
  unsigned char ofBlock[320];
};
__global__ void manyAtOnce(Tensors all) {
  float *p = (float *)all.data[all.ofBlock[blockIdx.x]];
  // CHECK: [[@LINE+1]]:{{.*}} warning: uncoalesced access writing 'p'{{.*}}]
  p[threadIdx.x * 1024] = 1;
}

__global__ void square(float *out) {
  __shared__ float t[32][34];
  // CHECK: [[@LINE+1]]:{{.*}} 2-way bank conflict writing 't', assuming blocks are (16, 16, 1){{.*}}]
  t[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.y * blockDim.x + threadIdx.x] = t[threadIdx.x][threadIdx.y];
}

void run(const float *a, const float *b, float *out, unsigned side) {
  coalesced<<<1, 128>>>(a, out);
  direct<<<1, 128>>>(out);
  fragments<<<1, 32>>>(out);
  helped<<<1, 128>>>(a, b, out);
  pipelined<<<1, 32>>>((const float4 *)a, (float4 *)out);
  square<<<1, dim3(side, side)>>>(out);
}
