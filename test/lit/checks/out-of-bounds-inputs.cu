// Sizes that come from the command line or from a caller.
// RUN: %check(out-of-bounds)
#include <algorithm>
#include <string>

__global__ void unguarded(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1057, thread {{.*}} of block 11 writes element {{.*}} of 'x', which has 1,057{{.*}}]
  // CHECK: note: the launch rounds its grid up
  // CHECK: note: run the program with '1057 {{[0-9]+}}' to see it
}

__global__ void doubles(double *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1056, thread {{.*}} of 'x', which has 528{{.*}}]
  // CHECK: note: no other input that was tried stays in bounds here
}

__global__ void pair(float *x) {
  x[1] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: with no arguments, thread 0 of block 0 writes element 1 of 'x', which has 1{{.*}}]
}

__global__ void window(float *x, int radius) {
  float near[9];
  for (int k = 0; k <= 2 * radius; ++k)
    near[k] = x[0];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with {{.*}}'radius' = 5, thread 0 of block 0 writes element 10 of 'near', which has 9{{.*}}]
  // CHECK: note: the code's own check allows this value
  x[0] = near[radius];
}

int main(int argc, char **argv) {
  int n = 960, radius = 1;
  if (argc > 2) {
    n = atoi(argv[1]);
    radius = std::stoi(argv[2]);
  }
  if (radius > 5)
    return 1;
  float *x, *few;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&few, radius * sizeof(float));
  int blocks = (n + 95) / 96;
  unguarded<<<blocks, 96>>>(x);
  if (argc > 2)
    doubles<<<blocks, 96>>>((double *)x, n);
  pair<<<1, 1>>>(few);
  float *one;
  cudaMalloc(&one, sizeof(float));
  window<<<1, 1>>>(one, radius);
}

__global__ void tail(int count, float *force) {
  force[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'atoms.count' = 1025, thread 1 of block 8 writes 'force' for an item past the 1,025 that 'count' counts{{.*}}]
}
struct Atoms {
  int count;
  float *force;
};
void clear(const Atoms &atoms) { tail<<<(atoms.count - 1) / 128 + 1, 128>>>(atoms.count, atoms.force); }

__global__ void inclusive(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n)
    return;
  x[i] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = {{.*}} of 'x'{{.*}}]
}
size_t itemCount();
void offByOne() {
  int n = itemCount();
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  inclusive<<<(n + 255) / 256, 256>>>(x, n);
}

template <int> __global__ void reduce(float *x) {
  __shared__ float partial[256];
  partial[threadIdx.x] = x[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = {{.*}} of 'partial', which has 256{{.*}}]
  // CHECK: note: the code allows a block of this size
}
void doubling(float *x, int n) {
  int threads = 32;
  while (threads < n && threads < 512)
    threads *= 2;
  reduce<0><<<1, threads>>>(x);
}

__global__ void clamped(float *x) {
  __shared__ float partial[512];
  partial[threadIdx.x] = x[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = {{.*}} of 'partial', which has 512{{.*}}]
}
void clamping(float *x, int n) { clamped<<<1, std::min(n, 1024)>>>(x); }

__global__ void switched(float *x) {
  __shared__ float partial[128];
  partial[threadIdx.x] = x[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'mode' = 2, {{.*}} of 'partial', which has 128{{.*}}]
}
void switching(float *x, int mode) {
  int threads = 64;
  switch (mode) {
  case 1: threads = 128; break;
  case 2: threads = 256; break;
  }
  switched<<<1, threads>>>(x);
}

__global__ void passedIn(float *x) {
  __shared__ float partial[256];
  partial[threadIdx.x] = x[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with 'threads' = 1024, {{.*}} of 'partial', which has 256{{.*}}]
  // CHECK: note: nothing here keeps the block from this size
}
void passing(float *x, int threads) { passedIn<<<1, threads>>>(x); }

void upload(const double *host, size_t n) {
  double *a, *b;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemcpy(a, host, n * sizeof(double), cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: with 'n' = 1024, 'cudaMemcpy' writes up to byte 8,192 of 'a', which has 4,096 bytes{{.*}}]
  cudaMalloc(&b, n);
  cudaMemset(b, 0, n * sizeof(float));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: with 'n' = 1024, 'cudaMemset' writes up to byte 4,096 of 'b', which has 1,024 bytes{{.*}}]
}

// No scenario can give `kept` a value, but the two formulas tell.
void compact(const float *values, float *host) {
  int kept = 0;
  for (; values[kept] > 0; ++kept) {
  }
  float *x;
  cudaMalloc(&x, kept * sizeof(short));
  cudaMemcpy(host, x, kept * sizeof(float), cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: with 'kept' = 1024, 'cudaMemcpy' reads up to byte 4,096 of 'x', which has 2,048 bytes{{.*}}]
}

void pitched(int rows, int columns) {
  float *host = (float *)malloc(rows * columns * sizeof(float)), *x;
  size_t pitch;
  cudaMallocPitch(&x, &pitch, columns * sizeof(float), rows);
  cudaMemcpy2D(x, pitch, host, columns * sizeof(float), pitch, rows, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with {{.*}} 'cudaMemcpy2D' fails: rows of {{.*}} do not fit the pitch of 'host'{{.*}}]
}
