// What every emulation of CUDA needs: a table of programs, a way to run one,
// and the parts of the runtime that have nothing to do with memory.

#ifndef SIZED_RUNNER_H
#define SIZED_RUNNER_H

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <unistd.h>

#define __global__
#define __restrict__

namespace emulation {

struct dim3 {
  dim3(unsigned X = 1, unsigned Y = 1, unsigned Z = 1) : x(X), y(Y), z(Z) {}
  unsigned x, y, z;
};
extern dim3 gridDim, blockDim, blockIdx, threadIdx;

inline int min(int A, int B) { return A < B ? A : B; }
inline int max(int A, int B) { return A < B ? B : A; }

enum cudaError_t { cudaSuccess };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };
inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
inline const char *cudaGetErrorString(cudaError_t) { return ""; }

// These hide the C library's functions from the programs. fprintf is an object,
// so that argument-dependent lookup does not find the real one too.
inline constexpr auto fprintf = [](FILE *, const char *, auto...) {};
[[noreturn]] void exit(int Status);

struct Registration {
  Registration(const char *Name, int (*Main)(int, char **));
};

/// Each argument in the line ends in a tab.
void runProgram(const std::string &Name, const std::string &Line);

} // namespace emulation

#endif
