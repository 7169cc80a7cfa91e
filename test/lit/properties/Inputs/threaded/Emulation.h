// As much of CUDA as the generated programs use, with a fiber for each thread.
//
// Every float and unsigned becomes a Number, which sees its own reads and
// writes. The programs touch only whole elements, so a shadow for each element
// is as exact as one for each byte. They keep int for indices.

#ifndef THREADED_EMULATION_H
#define THREADED_EMULATION_H

#include "Runner.h"

#include <functional>
#include <vector>

#define __device__

namespace emulation {

struct Shadow;

/// An unset value may be loaded and computed with. It is a fault once it
/// decides a branch or an index, or reaches global memory or the host.
struct Contents {
  double Value = 0;
  bool IsSet = false;
};

struct Number {
  Number() = default;
  Number(double Value);
  explicit Number(Contents Held);
  Number(const Number &Other);
  Number &operator=(const Number &Other);
  void operator+=(const Number &Other);
  void operator++(int);
  explicit operator int() const;

  Contents Held;
  /// Null in a thread's own variables and on the host.
  Shadow *Accesses = nullptr;
};

Number operator+(const Number &Left, const Number &Right);
Number operator*(const Number &Left, const Number &Right);
Number operator/(const Number &Left, const Number &Right);
bool operator>(const Number &Left, const Number &Right);
void atomicAdd(Number *Sum, const Number &Term);

void __syncthreads(int Line = __builtin_LINE());
void __syncwarp();

Number *dynamicShared();
Number *sharedAt(int Line, size_t Bytes);
template <typename T> T &staticShared(int Line) {
  return *reinterpret_cast<T *>(sharedAt(Line, sizeof(T)));
}

struct Launch {
  Launch(dim3 Grid, dim3 Block, size_t SharedBytes = 0)
      : Grid(Grid), Block(Block), SharedBytes(SharedBytes) {}
  void run(const std::function<void()> &Kernel) const;
  dim3 Grid, Block;
  size_t SharedBytes;
};

cudaError_t cudaMalloc(void *Result, size_t Bytes);
cudaError_t cudaMallocHost(Number **Result, size_t Bytes);
cudaError_t cudaMemset(Number *Target, int Value, size_t Bytes);
cudaError_t cudaMemcpy(Number *Target, const Number *Source, size_t Bytes,
                       cudaMemcpyKind Kind);
inline cudaError_t cudaFree(Number *) { return cudaSuccess; }
constexpr auto cudaMallocManaged = cudaMalloc;
constexpr auto cudaMemcpyAsync = cudaMemcpy;
constexpr auto cudaFreeHost = cudaFree;

// These hide the C library's functions. Memory lasts until the run ends.
Number *malloc(size_t Bytes);
inline void free(Number *) {}

} // namespace emulation

#endif
