// Shapes that come from inputs.
// RUN: %check(launch-limits --arch=sm_90)
#include <algorithm>

__global__ void each(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}
__global__ void plain() {}
__global__ void __cluster_dims__(2, 1, 1) paired() {}

void swapped(float *x, int n) {
  each<<<256, (n + 255) / 256>>>(x, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 262145, launch of 'each' fails: block 1025 has 1,025 threads{{.*}}]
  // CHECK: note: the block grows with the input and the grid does not
}

void alongY(int rows) {
  plain<<<dim3(1, rows), 32>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'rows' = 65536, launch of 'plain' fails: its grid has 65,536 blocks along y{{.*}}]
}

void roundedDown(float *x, int n) {
  each<<<n / 256, 256>>>(x, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 255, launch of 'each' fails: its grid has no blocks{{.*}}]
}

void remainder(int n) {
  plain<<<1, n % 256>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1024, launch of 'plain' fails: its block has no threads{{.*}}]
}

void clusters(int n) {
  paired<<<(n + 127) / 128, 128>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1025, launch of 'paired' fails: its grid has 9 blocks along x, which is no multiple{{.*}}]
}

void allowed(int threads) {
  if (threads > 2048)
    return;
  plain<<<1, threads>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'threads' = 2048, launch of 'plain' fails{{.*}}]
}

// Nearly every program has these.
void usual(int rows, int columns) {
  plain<<<dim3((columns + 15) / 16, (rows + 15) / 16), dim3(16, 16)>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with 'rows' = 1048561, launch of 'plain' fails{{.*}}]
}
void perRow(int rows, int columns) {
  plain<<<rows, columns>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with 'columns' = 1025, launch of 'plain' fails{{.*}}]
}

int blocksFor(int rows);
void capped(int rows) {
  plain<<<dim3(1, std::min(rows, 65535)), 32>>>();
  plain<<<dim3(1, rows < 65535 ? rows : 65535), 32>>>();
  plain<<<dim3(1, blocksFor(rows)), 32>>>();
  paired<<<(rows + 255) / 256 * 2, 128>>>();
}

// Its items come in groups of 32, and it is the groups that it shares out.
void grouped(float *x, int n) {
  each<<<(n / 32 + 64 - 1) / 64, 64>>>(x, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with 'n' = 31, launch of 'each' fails{{.*}}]
}

// The caller picks a block that suits its count.
void chosenBlock(float *x, int n, int threads) {
  each<<<n / threads, threads>>>(x, n);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with {{.*}}launch of 'each' fails: {{.*}}]
}

void anyTensor(long rows, long columns) {
  int threads = rows * columns > 0x7fffffff ? 256 : 128;
  plain<<<dim3((columns + 127) / 128, rows), threads>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'rows' = 65536, launch of 'plain' fails{{.*}}]
  // CHECK: note: it has a block for each item, and the code provides for 2^31 items in all
}

// This test is only about the conversion.
void converted(long rows, long columns) {
  if (rows > 0xffffffff)
    return;
  plain<<<dim3((columns + 127) / 128, rows), 128>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with 'rows' = 65536, launch of 'plain' fails{{.*}}]
}

// The round size wraps to no blocks, which is no remainder.
void lattice(size_t side) {
  size_t sites = side * side * side * side;
  int blocks = sites;
  plain<<<blocks, 32>>>();
}

__constant__ int items;
void swappedWithConstant(int n) {
  cudaMemcpyToSymbol(items, &n, sizeof n);
  plain<<<1024, n / 1024 + 1>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1048576, launch of 'plain' fails{{.*}}]
}
