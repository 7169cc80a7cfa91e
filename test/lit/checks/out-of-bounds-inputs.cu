// Sizes that come from the command line or from a caller.
// RUN: %check(out-of-bounds)
#include <cassert>
#include <string>

__global__ void guarded(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

__global__ void unguarded(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1025 and 'rows' = 1025, thread 1 of block 4 is writing at byte 4,100 of 'x', which has 4,100 bytes{{.*}}]
  // CHECK: note: the launch rounds its grid up
}

__global__ void doubles(double *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1024 and 'rows' = 1024, thread {{.*}} of 'x', which has 4,096 bytes{{.*}}]
  // CHECK: note: no other input that was tried stays in bounds here
}

__global__ void pair(float *x) {
  x[1] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: with no arguments, thread 0 of block 0 is writing at byte 4 of 'x', which has 4 bytes{{.*}}]
}

// These fail only for inputs that the program refuses, or never meant.
__global__ void whole(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void checkedElsewhere(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void fixed(float *x, int n) { x[n] = 0; }
__global__ void shifted(float *x, int offset) { x[blockIdx.x + offset] = 0; }
__global__ void strided(float *x, int stride) { x[blockIdx.x * stride] = 0; }
void validate(int n);

int main(int argc, char **argv) {
  int n = 256, rows = 1;
  if (argc > 2) {
    n = atoi(argv[1]);
    rows = std::stoi(argv[2]);
  }
  float *x, *perRow, *table;
  cudaMalloc(&x, n * sizeof(float));
  cudaMalloc(&perRow, rows * sizeof(float));
  cudaMalloc(&table, 2000);
  int blocks = (n + 255) / 256;
  guarded<<<blocks, 256>>>(x, n);
  unguarded<<<blocks, 256>>>(x);
  if (argc > 2)
    doubles<<<blocks, 256>>>((double *)x, n);
  pair<<<1, 1>>>(perRow);

  whole<<<n / 256, 256>>>(x);
  fixed<<<1, 1>>>(table, n);
  shifted<<<n, 1>>>(x, rows - 1);
  if (rows % 2 == 0 || argc == 1) {
    assert(n % 256 == 0);
    whole<<<blocks, 256>>>(x);
  }
  validate(n);
  checkedElsewhere<<<blocks, 256>>>(x);
}

void upload(const double *host, size_t n) {
  double *a, *b;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemcpy(a, host, n * sizeof(double), cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1024, 'cudaMemcpy' writes up to byte 8,192 of 'a', which has 4,096 bytes{{.*}}]
  cudaMalloc(&b, n);
  cudaMemset(b, 0, n * sizeof(float));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1024, 'cudaMemset' writes up to byte 4,096 of 'b', which has 1,024 bytes{{.*}}]
}

// A caller may always keep these in step.
void related(int rows, int columns, int count, int offset, int stride) {
  float *x;
  cudaMalloc(&x, count * sizeof(float));
  cudaMemset(x, 0, rows * columns * sizeof(float));
  shifted<<<count, 1>>>(x, offset);
  strided<<<count, 1>>>(x, stride);
}
