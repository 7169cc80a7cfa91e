// RUN: %check(redundant-transfer)
// CHECK: kernels analysed
// Every copy here is needed.
#include <cstdio>
#include <cublas_v2.h>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

constexpr size_t N = 4096, Bytes = N * sizeof(float);
constexpr auto Up = cudaMemcpyHostToDevice, Down = cudaMemcpyDeviceToHost;

__global__ void add(float *sum, const float *x) { sum[threadIdx.x] += x[threadIdx.x]; }

static float *onDevice() {
  float *p;
  cudaMalloc(&p, Bytes);
  return p;
}

/// Uploads `host` to `x` in a loop in which `between` also runs.
#define REPEAT(between)                                                        \
  float *x = onDevice(), *sum = onDevice();                                    \
  for (int step = 0; step < 1000; ++step) {                                    \
    cudaMemcpy(x, &host[0], Bytes, Up);                                        \
    add<<<1, 256>>>(sum, x);                                                   \
    between;                                                                   \
  }

void unseen(float *), unseen();
float global[N];

void lateWrite() { float host[N]; REPEAT(if (step == 777) host[5] = 1) }
void unseenCallee() { float host[N]; unseen(host); REPEAT(unseen()) }
void unseenGlobal() { float *host = global; REPEAT(unseen()) }
void fromFile(FILE *file) { float host[N]; REPEAT(fscanf(file, "%f", host + 3)) }
void cleared() { float host[N]; REPEAT(cudaMemset(x, 0, 16)) }
void swapped() { float a[N], b[N], *host = a, *other = b; REPEAT(std::swap(host, other)) }
void eitherBuffer(bool c) { float host[N], b[N], *p = c ? b : host; REPEAT(p[0] += 1) }
void throughInteger() { float host[N]; auto a = (size_t)host; REPEAT(*(float *)(a ^ 8) += 1) }
void byLibrary(cublasHandle_t h) { float host[N]; REPEAT(cublasSscal(h, N, host, x, 1)) }
void inContainer() { float host[N]; std::map<int, float *> m; m[0] = host; REPEAT(m[0][1] += 1) }
void inVector(int k) { float host[N]; std::vector<float *> v{host}; REPEAT(v[k][1] += 1) }
void byFunction() { float host[N]; std::function<void()> f = [&] { ++host[0]; }; REPEAT(f()) }
void inHandler() { float host[N]; REPEAT(try { unseen(); } catch (...) { ++host[0]; }) }
void afterDelay() { float host[N]; int a = 0, b = 0, c = 0; REPEAT(if (c) ++host[0]; c = b; b = a; a = 1) }
void grown() { std::vector<float> host(N); REPEAT(host.insert(host.begin(), 1.f)) }

void byThread() {
  float host[N];
  std::thread writer([&] { host[0] = 1; });
  REPEAT()
  writer.join();
}

struct Source { virtual void fill(float *) = 0; };
void byOverride(Source &source) { float host[N]; REPEAT(source.fill(host)) }

struct View {
  float *data;
  __device__ float &operator[](int i) const { return data[i]; }
};
__device__ void bump(float &value) { ++value; }
__device__ float *kept;

__global__ void lastBlockOnly(float *x) { if (blockIdx.x == 12345) x[0] = 1; }
__global__ void byReference(float *x) { bump(x[0]); }
__global__ void byView(View view) { view[0] = 1; }
__global__ void byLocalView(float *x) { View view{x}; view[0] = 1; }
__global__ void byAtomic(float *x) { atomicAdd(x, 1.f); }
__global__ void byCast(const float *x) { const_cast<float *>(x)[0] = 1; }
__global__ void byAssembly(const float *x) { asm("st.global.f32 [%0], 0f0;" ::"l"(x)); }
__global__ void byOutParameter(float *x) { float *p; [&](float *&q) { q = x; }(p); *p = 1; }
__global__ void keep(float *x) { kept = x; }
__global__ void useKept() { *kept = 1; }
template <class F> __global__ void apply(F f) { f(); }

#define WRITTEN_BY(name, ...) void name##Writes() { float host[N]; REPEAT((__VA_ARGS__)) }
WRITTEN_BY(rarely, lastBlockOnly<<<20000, 1>>>(x))
WRITTEN_BY(reference, byReference<<<1, 1>>>(x))
WRITTEN_BY(view, byView<<<1, 1>>>({x}))
WRITTEN_BY(localView, byLocalView<<<1, 1>>>(x))
WRITTEN_BY(atomic, byAtomic<<<1, 1>>>(x))
WRITTEN_BY(cast, byCast<<<1, 1>>>(x))
WRITTEN_BY(assembly, byAssembly<<<1, 1>>>(x))
WRITTEN_BY(outParameter, byOutParameter<<<1, 1>>>(x))
WRITTEN_BY(lambda, apply<<<1, 1>>>([=] __device__() { *x = 1; }))

void keptPointer(const float *host) {
  float *x = onDevice();
  keep<<<1, 1>>>(x);
  for (int step = 0; step < 9; ++step) {
    cudaMemcpy(x, host, Bytes, Up);
    useKept<<<1, 1>>>();
  }
}

void otherRanges(const float *host) {
  float *x = onDevice();
  cudaMemcpy(x, host, Bytes / 2, Up);
  cudaMemcpy(x + N / 2, host, Bytes / 2, Up);
}

void readOnOnePath(const float *a, const float *b, bool early) {
  float *x = onDevice(), *sum = onDevice();
  cudaMemcpy(x, a, Bytes, Up);
  if (early)
    add<<<1, 256>>>(sum, x);
  cudaMemcpy(x, b, Bytes, Up);
}

void otherStream(const float *host, cudaStream_t one, cudaStream_t two) {
  float *x = onDevice(), *sum = onDevice();
  cudaMemcpyAsync(x, host, Bytes, Up, one);
  cudaMemcpyAsync(x, host, Bytes, Up, two);
  add<<<1, 256, 0, two>>>(sum, x);
}

void polled(const int *flag) {
  for (int done = 0; !done;)
    cudaMemcpy(&done, flag, sizeof done, Down);
}

void modifiedScratch(const float *host) {
  for (int step = 0; step < 9; ++step) {
    float *x = onDevice();
    cudaMemcpy(x, host, Bytes, Up);
    add<<<1, 256>>>(x, x);
    cudaFree(x);
  }
}

__constant__ float table[N];

void tableOnEachDevice(const float *host) {
  for (int device = 0; device < 2; ++device) {
    cudaSetDevice(device);
    cudaMemcpyToSymbol(table, host, Bytes);
  }
}

void callerKeptIt(const float *host) { REPEAT(unseen()) }
void otherThreadFills(const float *host, std::mutex &turn) { REPEAT(turn.unlock(); turn.lock()) }
void callback(cudaStream_t, cudaError_t, void *);
void inCallback() { float *host = global; REPEAT(cudaStreamAddCallback(0, callback, nullptr, 0)) }

// The download's source may be gone, so there is nothing to copy from.
void maybeFreed(bool dropFirst) {
  static float host[4096];
  float *first, *second, *third;
  cudaMalloc(&first, sizeof host);
  cudaMalloc(&second, sizeof host);
  cudaMemcpy(host, first, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(dropFirst ? first : second);
  cudaMalloc(&third, sizeof host);
  cudaMemcpy(third, host, sizeof host, cudaMemcpyHostToDevice);
}
