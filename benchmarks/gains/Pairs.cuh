// Times the two instantiations of a kernel, of which the first is wasteful.

#include <algorithm>
#include <cstdio>

constexpr size_t BufferBytes = size_t(2) << 30;

template <class T> T *newBuffer() {
  T *Buffer;
  cudaMalloc(&Buffer, BufferBytes);
  cudaMemset(Buffer, 0, BufferBytes);
  return Buffer;
}

/// The median of some launches, after one to warm up.
template <class Launch> float microseconds(Launch Run) {
  constexpr int Samples = 5;
  cudaEvent_t Start, Stop;
  cudaEventCreate(&Start);
  cudaEventCreate(&Stop);
  float Times[Samples];
  for (float &Time : Times) {
    Run();
    cudaEventRecord(Start);
    Run();
    cudaEventRecord(Stop);
    cudaEventSynchronize(Stop);
    cudaEventElapsedTime(&Time, Start, Stop);
  }
  std::sort(Times, Times + Samples);
  return cudaGetLastError() ? 0 : Times[Samples / 2] * 1000;
}

#define PAIR(Kernel, Grid, Block, ...)                                         \
  printf(#Kernel " %f %f\n",                                                   \
         microseconds([&] { Kernel<false><<<Grid, Block>>>(__VA_ARGS__); }),   \
         microseconds([&] { Kernel<true><<<Grid, Block>>>(__VA_ARGS__); }))

#define KERNEL template <bool Fast> __global__ void

__device__ inline int threadX() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}
__device__ inline int threadY() {
  return blockIdx.y * blockDim.y + threadIdx.y;
}
