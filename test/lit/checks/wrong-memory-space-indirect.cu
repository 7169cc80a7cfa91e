// Mistakes that a name, a capture or an algorithm hides.
//
// RUN: %check(wrong-memory-space -- --extended-lambda)
#include <algorithm>
#include <numeric>

__device__ float weights[32];
__global__ void touch(float *x) { x[threadIdx.x] = 0; }
template <class Body> __global__ void each(Body body) { body(threadIdx.x); }

void bySymbol(const float *host) {
  touch<<<1, 32>>>(weights);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' is given the host's address of device variable 'weights'{{.*}}]
  cudaMemcpy(weights, host, 128, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemcpy' is given {{.*}} use cudaMemcpyToSymbol{{.*}}]
}

void byAddress(const float *host) {
  float *address;
  cudaGetSymbolAddress((void **)&address, weights);
  touch<<<1, 32>>>(address);
  cudaMemcpyToSymbol(weights, host, 128);
}

struct Grid {
  float *cells;
  void clearCopy() { each<<<1, 32>>>([*this] __device__(int i) { cells[i] = 0; }); }
  void clear() {
    each<<<1, 32>>>([this] __device__(int i) { cells[i] = 0; });
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} dereferences 'grid', which is memory on the host's stack{{.*}}]
    // CHECK: note: the lambda captures 'this'
  }
};

void byCapture() {
  Grid grid;
  cudaMalloc(&grid.cells, 128);
  grid.clearCopy();
  grid.clear();
}

float byAlgorithm() {
  float *device, *managed;
  cudaMalloc(&device, 128);
  cudaMallocManaged(&managed, 128);
  std::sort(managed, managed + 32);
  std::fill(device, device + 32, 1.f);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: host code dereferences 'device'{{.*}}]
  return std::accumulate(device, device + 32, 0.f);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: host code dereferences 'device'{{.*}}]
}
