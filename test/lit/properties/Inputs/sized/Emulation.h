// As much of CUDA as the generated programs use, for the CPU.
//
// Memory has bounds but no contents, and threads run one after another. That
// is exact as long as no index depends on what was loaded.

#ifndef SIZED_EMULATION_H
#define SIZED_EMULATION_H

#include "Runner.h"

#define __shared__
#define __constant__

namespace emulation {

/// A place in an object whose start is aligned for every type.
struct Address {
  size_t ObjectBytes = 0;
  size_t Offset = 0;
};

/// Checks an access to a naturally aligned element, and returns zeroed storage
/// to stand in for it.
void *accessElement(const Address &Base, long Index, size_t ElementBytes);

template <typename T> struct Pointer : Address {
  Pointer(std::nullptr_t = nullptr) {}
  explicit Pointer(const Address &Place) : Address(Place) {}
  T &operator[](long Index) const {
    return *static_cast<T *>(accessElement(*this, Index, sizeof(T)));
  }
  T &operator*() const { return (*this)[0]; }
  Pointer operator+(long Count) const {
    return Pointer(Address{ObjectBytes, Offset + Count * sizeof(T)});
  }
};

template <typename T> struct Array : Pointer<T> {
  explicit Array(size_t Count) : Pointer<T>(Address{Count * sizeof(T)}) {}
  Pointer<T> data() const { return *this; }
};

template <typename T> struct Matrix {
  Matrix(size_t Rows, size_t Columns)
      : Elements(Rows * Columns), Columns(Columns) {}
  Pointer<T> operator[](long Row) const { return Elements + Row * Columns; }
  Array<T> Elements;
  size_t Columns;
};

struct FirstAndLast {
  explicit FirstAndLast(size_t Count)
      : Indices{0, Count - 1}, Length(Count ? 2 : 0) {}
  const size_t *begin() const { return Indices; }
  const size_t *end() const { return Indices + Length; }
  size_t Indices[2];
  size_t Length;
};

/// Steps the built-in variables through a launch's threads.
class Launch {
public:
  Launch(dim3 Grid, dim3 Block, size_t SharedBytes = 0);
  bool nextThread();

private:
  bool IsLegal;
  bool IsLarge;
  bool HasStarted = false;
};
Address dynamicShared();

struct float4 {
  float x, y, z, w;
};
inline float4 make_float4(float X, float Y, float Z, float W) {
  return {X, Y, Z, W};
}
inline void __syncthreads() {}
template <typename Target, typename T> void atomicAdd(Target Sum, T Value) {
  *Sum += Value;
}

cudaError_t cudaMalloc(Address *Result, size_t Bytes);
cudaError_t cudaMallocPitch(Address *Result, size_t *Pitch, size_t RowBytes,
                            size_t Rows);
cudaError_t cudaMemset(Address Target, int Value, size_t Bytes);
cudaError_t cudaMemcpy(Address Target, Address Source, size_t Bytes,
                       cudaMemcpyKind Kind);
cudaError_t cudaMemcpy2D(Address Target, size_t TargetPitch, Address Source,
                         size_t SourcePitch, size_t RowBytes, size_t Rows,
                         cudaMemcpyKind Kind);
inline cudaError_t cudaMemcpyToSymbol(Address Symbol, Address Source,
                                      size_t Bytes) {
  return cudaMemcpy(Symbol, Source, Bytes, cudaMemcpyHostToDevice);
}
inline cudaError_t cudaFree(Address) { return cudaSuccess; }
constexpr auto cudaMallocManaged = cudaMalloc, cudaMallocHost = cudaMalloc;
constexpr auto cudaMemcpyAsync = cudaMemcpy;
constexpr auto cudaFreeHost = cudaFree;

// These hide the C library's functions from the programs.
inline Address malloc(size_t Bytes) { return {Bytes}; }
inline void free(Address) {}

} // namespace emulation

#endif
