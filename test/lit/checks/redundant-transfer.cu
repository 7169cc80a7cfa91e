// RUN: %check(redundant-transfer)
#include <array>
#include <chrono>
#include <cstring>
#include <cublas_v2.h>
#include <cuda.h>
#include <memory>
#include <vector>

constexpr size_t N = 4096, Bytes = N * sizeof(float);
constexpr auto Up = cudaMemcpyHostToDevice, Down = cudaMemcpyDeviceToHost;

__device__ float at(const float *p) { return p[threadIdx.x]; }
__global__ void add(float *sum, float *x) { sum[threadIdx.x] += at(x); }
__constant__ float table[N];
__global__ void lookUp(float *sum) { sum[threadIdx.x] += table[0]; }

static float *onDevice(size_t bytes = Bytes) {
  float *p;
  cudaMalloc(&p, bytes);
  return p;
}

void eachIteration(const float *host, int steps, size_t n) {
  float *x = onDevice(n * 4), *sum = onDevice();
  for (int step = 0; step < steps; ++step) {
    cudaMemcpy(x, host, n * sizeof(float), Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'host' sends the same data again in each iteration{{.*}}]
    // CHECK: note: this loop repeats it; only the first copy is needed
    add<<<1, 256>>>(sum, x);
  }
}

void fetchedTwice(float *host) {
  float *x = onDevice();
  add<<<1, 256>>>(x, x);
  cudaMemcpy(host, x, Bytes, Down);
  cudaMemcpy(host, x, Bytes, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: download of 'x' (16,384 bytes) fetches data that 'host' already holds{{.*}}]
}

float roundTrip() {
  std::array<float, N> host;
  float *x = onDevice();
  add<<<1, 256>>>(x, x);
  cudaMemcpy(host.data(), x, Bytes, cudaMemcpyDefault);
  float first = host[0];
  cudaMemcpy(x, host.data(), Bytes, cudaMemcpyDefault);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'host' (16,384 bytes) sends back data that the host never changed{{.*}}]
  add<<<1, 256>>>(x, x);
  return first;
}

void overwritten(const float *a, const float *b) {
  float *x = onDevice();
  cudaMemcpy(x, a, Bytes, Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'a' (16,384 bytes) is overwritten before anything reads it{{.*}}]
  cudaMemcpy(x, b, Bytes, Up);
  add<<<1, 256>>>(x, x);
}

void symbol(float *sum) {
  auto host = std::make_unique<float[]>(N);
  for (int step = 0; step < 1000; ++step) {
    cudaMemcpyToSymbol(table, host.get(), Bytes);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} sends the same data again{{.*}}]
    // CHECK: note: this loop runs 1,000 times
    lookUp<<<1, 256>>>(sum);
  }
}

void rows(const float *host) {
  float *x, *sum = onDevice();
  size_t pitch;
  cudaMallocPitch(&x, &pitch, 400, 100);
  for (int step = 0; step < 3; ++step) {
    cudaMemcpy2D(x, pitch, host, 400, 400, 100, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'host' (40,000 bytes) sends the same data again{{.*}}]
    add<<<1, 256>>>(sum, x);
  }
}

void driver(const float *host) {
  CUdeviceptr x;
  cuMemAlloc(&x, Bytes);
  cuMemcpyHtoD(x, host, Bytes);
  cuMemcpyHtoD(x, host, Bytes);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} already holds{{.*}}]
}

void constInLibrary(cublasHandle_t handle, const float *host) {
  float *x = onDevice(), *y = onDevice(), one = 1;
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(x, host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} sends the same data again{{.*}}]
    cublasSaxpy(handle, N, &one, x, 1, y, 1);
  }
}

static void upload(float *to, const std::vector<float> &from) {
  cudaMemcpy(to, from.data(), from.size() * sizeof(float), Up);
}

void oneCallOfTwo() {
  std::vector<float> weights(N, 1), input(N);
  float *w = onDevice(), *x = onDevice();
  for (int step = 0; step < 100; ++step) {
    input[step] = step;
    upload(x, input);
    upload(w, weights);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'weights' (16,384 bytes) sends the same data again{{.*}}]
    add<<<1, 256>>>(x, w);
  }
}

void tiny() {
  float factor = 2, *x = onDevice(), *sum = onDevice();
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(x, &factor, sizeof factor, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: upload of 'factor' (4 bytes) sends the same data again{{.*}}]
    add<<<1, 1>>>(sum, x);
  }
}

auto benchmark(const float *host) {
  float *x = onDevice();
  auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < 100; ++round)
    cudaMemcpy(x, host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: {{.*}} sends the same data again{{.*}}]
    // CHECK: note: {{.*}}
    // CHECK: note: it is timed
  return std::chrono::steady_clock::now() - start;
}

void callersPointers(float *x, float *sum, const float *host) {
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(x, host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: {{.*}} unless the caller's pointers overlap{{.*}}]
    add<<<1, 256>>>(sum, x);
  }
}

void zeros(float *x) {
  std::vector<float> host(1 << 20);
  cudaMemcpy(x, host.data(), 4 << 20, Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: upload of 'host' (4 MiB) sends one value over and over{{.*}}]
}

void rowByRow(float *x, const float *host) {
  for (int row = 0; row < 512; ++row)
    cudaMemcpy(x + row * 64, host + row * 64, 256, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: {{.*}} is one of many for adjacent ranges{{.*}}]
}

void pageable(float *x, cudaStream_t stream) {
  std::vector<float> host(1 << 20);
  for (int step = 0; step < 100; ++step) {
    host[step] = 1;
    cudaMemcpyAsync(x, host.data(), 4 << 20, Up, stream);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: asynchronous upload of 'host' (4 MiB) uses pageable memory{{.*}}]
    add<<<1, 256, 0, stream>>>(x, x);
  }
}

// The helper is right; its second call is not needed.
static void fetch(float *host, const float *x) { cudaMemcpy(host, x, Bytes, Down); }

void fetchedTwiceByHelper(float *host) {
  float *x = onDevice();
  add<<<1, 256>>>(x, x);
  fetch(host, x);
  fetch(host, x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: download of 'x' {{.*}} fetches data that 'host' already holds{{.*}}]
  // CHECK: :[[@LINE-3]]:{{[0-9]+}}: note: this earlier call has made the same copy
}

// What was written before the download cannot undo it.
void afterOtherWork(float *host, float *device, float *other) {
  cudaMemset(other, 0, Bytes);
  cudaMemcpy(host, device, Bytes, Down);
  cudaMemcpy(device, host, Bytes, Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'host' {{.*}} sends back data{{.*}}]
}

void betweenDevices(float *to, int toDevice, float *from, int fromDevice) {
  std::vector<float> staged(N);
  cudaSetDevice(fromDevice);
  cudaMemcpy(staged.data(), from, Bytes, Down);
  cudaSetDevice(toDevice);
  cudaMemcpy(to, staged.data(), Bytes, Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: upload of {{.*}} by way of the host{{.*}}]
}

void sameVolume(float *host, int steps) {
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(Bytes, 4, 4);
  copy.srcPtr = make_cudaPitchedPtr(host, Bytes, N, 4);
  copy.kind = Up;
  cudaMalloc3D(&copy.dstPtr, copy.extent);
  for (int step = 0; step < steps; ++step)
    cudaMemcpy3D(&copy);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} the same data again{{.*}}]
}

void throughThirdBuffer(float *host, float *other, float *device) {
  std::vector<float> staged(N);
  memcpy(staged.data(), host, Bytes);
  other[0] = 1;
  cudaMemcpy(device, staged.data(), Bytes, Up);
  cudaMemcpy(device, host, Bytes, Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: upload {{.*}} unless the caller's pointers overlap{{.*}}]
}
