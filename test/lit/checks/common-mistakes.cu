// RUN: cudamem-lint --by-place --checks=-uninitialised-memory --all --fail-on=never %s | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
#include <cstdio>
#include <cublas_v2.h>
#include <omp.h>
#include <utility>

__global__ void add(float *sum, const float *x) { sum[threadIdx.x] += x[threadIdx.x]; }

static float *onDevice() {
  float *p;
  cudaMalloc(&p, 16384);
  return p;
}

__global__ void chunkPerThread(float *x, int n) {
  int chunk = (n + gridDim.x * blockDim.x - 1) / (gridDim.x * blockDim.x);
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
  for (int i = first; i < first + chunk; ++i)
    x[i] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access writing 'x'{{.*}}]
}

__global__ void lastRow(float *x, int width) {
  __shared__ float rows[4][144];
  for (int i = 0; i < 10; ++i)
    rows[threadIdx.y][threadIdx.x + i * 16] = i < width ? x[i] : 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread (0, 3) of block 0 writes element 576 of 'rows'{{.*}}]
}

void launches(float *x, int n) {
  chunkPerThread<<<4, 256>>>(x, n);
  lastRow<<<n / 128, dim3(16, 4)>>>(x, n);
}

void pingPong(float *host) {
  float *now = onDevice(), *next = onDevice();
  for (int t = 0; t < 1000; ++t) {
    add<<<1, 256>>>(next, now);
    std::swap(now, next);
    cudaMemcpy(host, now, 16384, cudaMemcpyDeviceToHost);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: download of 'now' {{.*}} is overwritten by the next iteration{{.*}}]
  }
}

void setsMatrix(const float *matrix) {
  float *x = onDevice(), *sum = onDevice();
  for (int t = 0; t < 1000; ++t) {
    cublasSetMatrix(64, 64, sizeof(float), matrix, 64, x, 64);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'matrix' (16,384 bytes) sends the same data again{{.*}}]
    add<<<1, 256>>>(sum, x);
  }
}

void dumpsEachStep(FILE *file, float *x) {
  float *field;
  cudaMallocManaged(&field, 1 << 20);
  for (int t = 0; t < 1000; ++t) {
    add<<<1, 256>>>(field, x);
    fwrite(field, 1, 1 << 20, file);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: managed memory 'field' migrates{{.*}}]
  }
}

int main() {
  float *weights = onDevice();
#pragma omp parallel
  {
    cudaSetDevice(omp_get_thread_num());
    add<<<1, 256>>>(onDevice(), weights);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'add' runs on device {{.*}} and uses 'weights' of device 0{{.*}}]
  }
  add<<<1, 256>>>(weights, weights);
}
