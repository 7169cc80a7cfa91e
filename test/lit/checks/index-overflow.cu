// RUN: %check(index-overflow)
#include <cstdint>

__global__ void own(char *x, int width) {
  x[blockIdx.x * 1 + int(blockIdx.x) * width] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this index comes to {{.*}}, which does not fit an integer of 32 bits{{.*}}]
}
void ownValues(char *x) {
  own<<<65536, 1>>>(x, 65536);
  int side = 40000;
  void *image;
  cudaMalloc(&image, side * side * 4);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this size comes to 6,400,000,000{{.*}}]
  // CHECK: note: 'cudaMalloc' gets the wrong value
}

__global__ void lateIndex(float *x, int columns) {
  int row = blockIdx.x;
  size_t at = row * columns;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with {{.*}} this index comes to{{.*}}]
  // CHECK: note: it is widened only after it has wrapped
  x[at] = 0;
}
void late(float *x, int rows, int columns) { lateIndex<<<rows, 1>>>(x, columns); }

void lateSize(int rows, int columns) {
  size_t count = rows * columns;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'rows' = 53248 and 'columns' = 53248, this size comes to 2,835,349,504{{.*}}]
  float *x;
  cudaMalloc(&x, count * sizeof(float));
}

__global__ void narrow(float *x, int columns) {
  int row = blockIdx.x;
  x[row * columns] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with {{.*}} this index comes to{{.*}}]
}
void wideBuffer(int rows, int columns) {
  float *x;
  cudaMalloc(&x, size_t(rows) * columns * sizeof(float));
  narrow<<<rows, 1>>>(x, columns);
}

__global__ void wideCount(char *x, int64_t n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = {{.*}} this index comes to{{.*}}]
  if (i < n)
    x[i] = 0;
}
void count(char *x, int64_t n) { wideCount<<<(n + 255) / 256, 256>>>(x, n); }

// Nothing shows that such sizes are meant.
__global__ void plain(float *x, int columns) {
  int row = blockIdx.x;
  x[row * columns] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with {{.*}} this index comes to{{.*}}]
}
void usual(float *x, int rows, int columns) { plain<<<rows, 1>>>(x, columns); }

// Only code that no run has followed can say what these sizes are.
template <class Task> void post(Task task) { void keep(void *); keep(new Task(task)); }
__global__ void perTask(float *x, int columns) {
  x[int(blockIdx.x) * columns] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: with {{.*}} this index comes to{{.*}}]
}
void postSmall(int size) {
  post([rows = size % 64, columns = size % 32] {
    float *x;
    cudaMalloc(&x, size_t(rows) * columns * sizeof(float));
    perTask<<<rows, 1>>>(x, columns);
  });
}

// The allocation fails first, so the kernel's index is never reached.
__global__ void neverRuns(float *x, int columns) { x[int(blockIdx.x) * columns] = 0; }
void allocatesFirst(int rows, int columns) {
  float *x;
  cudaMalloc(&x, rows * columns * sizeof(float));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: {{note|warning}}: with {{.*}} this size comes to{{.*}}]
  neverRuns<<<rows, 1>>>(x, columns);
}
