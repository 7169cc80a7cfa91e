// Right, however it looks, except that buffers are neither filled nor freed.
// RUN: cudamem-lint --all --checks=-uninitialised-memory,-memory-leak %s | FileCheck %s --implicit-check-not=note: --implicit-check-not=warning: --implicit-check-not=error:
// CHECK: kernels analysed
#include <cstdio>
#include <thread>
#include <vector>

constexpr size_t N = 8192, Bytes = N * sizeof(float);
constexpr auto Up = cudaMemcpyHostToDevice, Down = cudaMemcpyDeviceToHost;

__global__ void step(float *x) { x[threadIdx.x] += 1; }
__global__ void add(float *sum, const float *x) { sum[threadIdx.x] += x[threadIdx.x]; }
bool improved();

static float *onDevice() {
  float *p;
  cudaMalloc(&p, Bytes);
  return p;
}

void keepsTheBest(float *best) {
  float *x = onDevice();
  for (int i = 0; i < 50; ++i) {
    step<<<1, 256>>>(x);
    if (rand() % 2)
      cudaMemcpy(best, x, Bytes, Down);
  }
}

void keepsTheLastGood(float *good) {
  float *x = onDevice();
  for (int i = 0; i < 50; ++i) {
    step<<<1, 256>>>(x);
    if (rand() % 2)
      break;
    cudaMemcpy(good, x, Bytes, Down);
  }
}

float handlerReads() {
  float host[N], *x = onDevice();
  try {
    for (int i = 0; i < 50; ++i) {
      step<<<1, 256>>>(x);
      improved();
      cudaMemcpy(host, x, Bytes, Down);
    }
  } catch (...) {
    return host[0];
  }
  return 0;
}

void firstIterationOnly(const float *host, int steps) {
  float *x = onDevice(), *sum = onDevice();
  for (int i = 0; i < steps; ++i) {
    if (i == 0)
      cudaMemcpy(x, host, Bytes, Up);
    add<<<1, 256>>>(sum, x);
  }
}

void inPlace(const float *in, float *out) {
  float *x = onDevice(), *y = onDevice();
  cudaMemcpy(out, x, Bytes, Down);
  cudaMemcpy(y, in, Bytes, Up);
  step<<<1, 256>>>(y);
  cudaMemcpy(out, y, Bytes, Down);
}

struct Mirrored {
  float *host, *device;
  __host__ __device__ float &at(int i) {
#ifdef __CUDA_ARCH__
    return device[i];
#else
    return host[i];
#endif
  }
};

void writesThroughAccessor() {
  float host[N], *sum = onDevice();
  Mirrored both{host, onDevice()};
  for (int i = 0; i < 50; ++i) {
    both.at(i) = i;
    cudaMemcpy(both.device, host, Bytes, Up);
    add<<<1, 256>>>(sum, both.device);
  }
}

template <class T> struct Managed {
  using value_type = T;
  T *allocate(size_t n) { T *p; cudaMallocManaged(&p, n * sizeof(T)); return p; }
  void deallocate(T *p, size_t) { cudaFree(p); }
};

void ownAllocator() {
  std::vector<float, Managed<float>> values(N);
  step<<<1, 256>>>(values.data());
}

void freesByKind() {
  float *p = onDevice();
  cudaPointerAttributes where;
  cudaPointerGetAttributes(&where, p);
  if (where.type == cudaMemoryTypeDevice)
    cudaFree(p);
  else
    free(p);
}

void staysWithinLimits(float *x) {
  cudaDeviceProp limits;
  cudaGetDeviceProperties(&limits, 0);
  for (int threads = 256; threads <= 4096; threads *= 2) {
    if (threads > limits.maxThreadsPerBlock)
      break;
    step<<<1, threads>>>(x);
  }
  if (100000 <= limits.sharedMemPerBlock)
    step<<<1, 1024, 100000>>>(x);
}

void touchedOnce() {
  float *field;
  cudaMallocManaged(&field, 1 << 20);
  for (int i = 0; i < 100; ++i) {
    if (i == 0)
      field[0] = 1;
    step<<<1, 256>>>(field);
  }
}

__global__ void zeroFilled(const float4 *in, int n) {
  __shared__ float4 staged[256];
  unsigned to = __cvta_generic_to_shared(&staged[threadIdx.x]);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to),
               "l"(in + threadIdx.x), "r"(threadIdx.x < n ? 16 : 0));
}

static void work(int device) {
  cudaSetDevice(device);
  thread_local float *scratch = onDevice();
  step<<<1, 256>>>(scratch);
}

int main() {
  float4 *few;
  cudaMalloc(&few, 100 * sizeof(float4));
  zeroFilled<<<1, 256>>>(few, 100);
  std::thread first(work, 0), second(work, 1);
  first.join();
  second.join();
}
