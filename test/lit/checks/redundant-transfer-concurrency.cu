// RUN: cudamem-lint --fail-on=never --checks=redundant-transfer,wrong-memory-space %s \
// RUN:   | FileCheck %s --implicit-check-not=warning: --implicit-check-not=error:
// Copies that are needed because of other work, a failure or a hidden write.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <mutex>
#include <thread>

constexpr size_t N = 4096, Bytes = N * sizeof(float);
constexpr auto Up = cudaMemcpyHostToDevice, Down = cudaMemcpyDeviceToHost;
#define STEPS for (int step = 0; step < 100; ++step)
#define CHECKED(call) if (cudaError_t e = call) { fprintf(stderr, "%d\n", e); return e; }

__global__ void add(float *sum, const float *x) { sum[threadIdx.x] += x[threadIdx.x]; }
static float *onDevice() { float *p; cudaMalloc(&p, Bytes); return p; }
static float *pinned() { float *p; cudaMallocHost(&p, Bytes); return p; }
static cudaStream_t newStream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t s;
  cudaStreamCreateWithFlags(&s, flags);
  return s;
}

void runningReader() {
  float *x = onDevice(), *host = pinned();
  cudaStream_t side = newStream();
  add<<<1, 256, 0, newStream()>>>(onDevice(), x);
  STEPS { host[0] = step; cudaMemcpyAsync(x, host, Bytes, Up, side); cudaStreamSynchronize(side); }
}
void runningWriter() {
  float *x = onDevice(), host[N];
  add<<<1, 256, 0, newStream()>>>(x, onDevice());
  STEPS { cudaMemcpy(host, x, Bytes, Down); printf("%f", host[0]); }
}
void finishedWriter() {
  float *x = onDevice(), host[N];
  cudaStream_t work = newStream();
  add<<<1, 256, 0, work>>>(x, onDevice());
  cudaStreamSynchronize(work);
  STEPS { cudaMemcpy(host, x, Bytes, Down); printf("%f", host[0]); }
  // CHECK: :[[@LINE-1]]:{{.*}} warning: download {{.*}} the same data again
}
void waitBeforeTheHostReads() {
  float *mapped = pinned(), *x = onDevice(), host[N] = {};
  STEPS { cudaMemcpy(x, host, Bytes, Up); printf("%f", mapped[0]); add<<<1, 256>>>(mapped, x); }
}
void waitBetweenStreams() {
  float *x = onDevice(), *sum = onDevice(), host[N] = {};
  cudaStream_t first = newStream(0), second = newStream(0);
  cudaMemcpy(x, host, Bytes, Up);
  add<<<1, 256, 0, first>>>(sum, x);
  cudaMemcpy(x, host, Bytes, Up);
  add<<<1, 256, 0, second>>>(sum, x);
}

void checkpoint() {
  float *x = onDevice(), *y = onDevice(), host[N];
  STEPS {
    add<<<1, 256>>>(x, y);
    if (cudaDeviceSynchronize() != cudaSuccess) break;
    cudaMemcpy(host, x, Bytes, Down);
  }
  fwrite(host, 1, Bytes, stdout);
}
static bool advance(float *x, float *host) {
  add<<<1, 256>>>(x, x);
  if (cudaDeviceSynchronize()) return false;
  cudaMemcpy(host, x, Bytes, Down);
  return true;
}
void checkpointInCaller() {
  float *x = onDevice(), host[N];
  STEPS if (!advance(x, host)) { fwrite(host, 1, Bytes, stdout); exit(1); }
}
void fallback() {
  float *x = onDevice(), *sum = onDevice(), host[N] = {};
  STEPS {
    cudaMemcpy(x, host, Bytes, Up);
    add<<<1, 256>>>(sum, x);
    if (cudaGetLastError() != cudaSuccess) host[0] += 1;
  }
}
static int once(float *x, float *sum, const float *host) {
  CHECKED(cudaMemcpy(x, host, Bytes, Up));
  // CHECK: :[[@LINE-1]]:{{.*}} warning: upload {{.*}} the same data again
  add<<<1, 256>>>(sum, x);
  CHECKED(cudaDeviceSynchronize());
  return 0;
}
int failuresThatOnlyGiveUp() {
  float *x = onDevice(), *sum = onDevice(), host[N] = {};
  STEPS if (int failed = once(x, sum, host)) return failed;
  return 0;
}

#define UPLOADS(host, between)                                                 \
  float *x = onDevice(), *sum = onDevice();                                    \
  STEPS { between; cudaMemcpy(x, host, Bytes, Up); add<<<1, 256>>>(sum, x); }

void keptByTheCLibrary() {
  char host[Bytes];
  FILE *text = fmemopen(host, Bytes, "w");
  UPLOADS(host, fprintf(text, "%d", step))
}
void writtenByCallback() {
  float *host = pinned();
  UPLOADS(host, cudaLaunchHostFunc(0, [](void *p) { ++*(float *)p; }, host))
}
void writtenByThreadOnceTold() {
  float host[N] = {};
  bool told = false;
  std::mutex gate;
  std::thread writer([&] { for (;;) { std::lock_guard hold(gate); if (told) ++host[0]; } });
  UPLOADS(host, std::lock_guard hold(gate); told = true)
  writer.detach();
}
void freedByThreadOnceTold(std::mutex &gate) {
  float *x = onDevice();
  std::thread cleaner([&gate, x] { std::lock_guard hold(gate); cudaFree(x); });
  add<<<1, 256>>>(x, x);
  gate.unlock();
  cleaner.join();
}

#define DOWNLOADS(launch)                                                      \
  float host[N];                                                               \
  STEPS { launch; cudaMemcpy(host, x, Bytes, Down); printf("%f", host[0]); }

union Either { const float *in; float *out; };
__global__ void throughUnion(Either e) { e.out[threadIdx.x] += 1; }
void unionPun() { float *x = onDevice(); DOWNLOADS((throughUnion<<<1, 32>>>({x}))) }
__global__ void throughBytes(const float *p) { float *q; memcpy(&q, &p, sizeof q); q[threadIdx.x] += 1; }
void bytePun() { float *x = onDevice(); DOWNLOADS((throughBytes<<<1, 32>>>(x))) }
__global__ void throughMap(const __grid_constant__ CUtensorMap map) {
  asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {0}], [0];" ::"l"(&map));
}
void tensorMap(const cuuint64_t *sizes, const cuuint32_t *box) {
  float *x = onDevice();
  CUtensorMap map;
  cuTensorMapEncodeTiled(&map, {}, 1, x, sizes, sizes, box, box, {}, {}, {}, {});
  DOWNLOADS((throughMap<<<1, 32>>>(map)))
}

void stopTimer();
void clockAroundASolver() {
  float host[N] = {};
  auto start = std::chrono::steady_clock::now();
  UPLOADS(host, stopTimer())
  // CHECK: :[[@LINE-1]]:{{.*}} warning: upload {{.*}} the same data again
  printf("%ld", (std::chrono::steady_clock::now() - start).count());
}
void benchmarkWithAnUnseenTimer() {
  float *x = onDevice(), host[N] = {};
  stopTimer();
  STEPS cudaMemcpy(x, host, Bytes, Up);
  stopTimer();
}
