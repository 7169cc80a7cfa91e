// What nvcc accepts and Clang alone does not.
// RUN: %lint %s | FileCheck %s
// RUN: %if nvcc %{ nvcc -w -ptx -arch=sm_90 -rdc=true --extended-lambda %s -o %t.ptx %}
// CHECK: 9 kernels analysed

#include <cstdarg>
#include <cuda_fp16.h>
#include <stdexcept>

struct Counter {
  __device__ Counter();
  int n;
};
Counter::Counter() { n = 0; }

__managed__ int total;
__constant__ int table[4];

template <class T> __global__ void sharedObjects(int *p) {
  __shared__ T counter;
  __shared__ alignas(16) float aligned[4];
  int *__shared__ pointer;
  pointer = p;
  *pointer = counter.n + aligned[0];
}

__global__ void builtIns(float *p) {
  auto thread = threadIdx;
  dim3 block = blockIdx;
  __stcs(p, __ldcg(p) + std::sqrt(2.f) + min(thread.x, 1) + block.x);
  __nv_atomic_fetch_add(&total, 1, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
}

__global__ void assembly(unsigned *p) {
  unsigned lane, zero;
  asm("mov.u32 %0, %laneid; mov.u32 %1, 0;" : "=r"(lane) "=r"(zero));
#pragma unroll
  *p = lane + zero;
#define UNROLL #pragma unroll 2 // Not a directive.
  UNROLL
  for (int i = 0; i < 2; ++i)
    *p += i;
}

struct Raw {};
struct Cooked {
  Cooked &operator=(Cooked &&) = default;
  __device__ Cooked &operator=(const Raw &);
};

__global__ void emptyBraces(half2 *pair, Cooked *cooked) {
  *pair = {};
  *pair = {0.f, 0.f};
  *cooked = {};
}

int hostOnly();
__host__ __device__ int either() { return hostOnly() + table[0]; }

__global__ void child(int = 0);
__global__ void child(int) {}
__global__ void parent() { child<<<1, 1>>>(); }
template <class F> __global__ void apply(F f) { f(); }

#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 11
__global__ void onlyForNvcc() {}
#endif

// Another file instantiates these.
template <int> __global__ void elsewhere() {}
template <int N> void launchElsewhere() { elsewhere<N><<<1, 1>>>(); }
extern template void launchElsewhere<1>();
void useElsewhere() { launchElsewhere<1>(); }

int first(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  return va_arg(arguments, int);
}

void launch(int n) {
  register int narrow[] = {1L * n};
  int zeros[n] = {0};
  if (!isfinite(1.0 * max(n, 1)))
    throw std::runtime_error("bad size");
  sharedObjects<Counter> << <1, 32 >> > (zeros);
  child<<<{2, 2}, {8, 8}>>>();
  apply<<<1, 1>>>([] __device__() {});
}

template <int N> struct Sums {
  static constexpr float Scale = 2;
  template <int Step> static __device__ void add(float *p, int at) { p[at] += Step; }
  __device__ float inverse() const {
    const Sums &self = *this;
    constexpr float result = 1 / self.Scale;
    return result;
  }
};
template <int N> __global__ void noKeyword(float *p) {
  Sums<N> sums;
  Sums<N>::add<N>(p, 0);
  sums.add<4>(p, 1);
  p[2] = sums.inverse();
}
template __global__ void noKeyword<1>(float *);
