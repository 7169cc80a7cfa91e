// REQUIRES: verify, nvcc, gpu
//
// The analysis cannot know the pitch and takes it for a size. The program's own
// launch shows that it is 1, and the refuted warning does not fail the run.
//
// RUN: not cudamem-lint %s
// RUN: cudamem-lint --verify %s | FileCheck %s

#include <cstdlib>

__global__ void clear(float *matrix, int pitch) {
  for (int column = 0; column < pitch; ++column)
    matrix[threadIdx.x * pitch + column] = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} refuted: 4 sectors a request where 4 would do in the program's own launch
}

int main(int count, char **) {
  float *matrix;
  cudaMalloc(&matrix, 64 << 20);
  clear<<<1, 256>>>(matrix, std::atoi(count > 1 ? "4096" : "1"));
  return cudaDeviceSynchronize();
}
