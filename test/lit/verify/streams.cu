// REQUIRES: verify, nvcc, gpu
//
// RUN: %verify-both(stream-race)

// The second run's probes are those of the faults, on code without them.
constexpr bool Fixed = false;

#include <cstring>

constexpr int Bytes = 1024;
__global__ void fill(float *x) { x[threadIdx.x] = 1; }
__global__ void add(const float *x, float *y) { y[threadIdx.x] += x[threadIdx.x]; }

struct Setup {
  float *x, *y, *host;
  cudaStream_t one, two, free;
  cudaEvent_t event;
  Setup() {
    cudaMalloc(&x, 2 * Bytes);
    cudaMalloc(&y, Bytes);
    cudaMallocHost(&host, Bytes);
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaStreamCreateWithFlags(&free, cudaStreamNonBlocking);
    cudaEventCreate(&event);
  }
  void upload(cudaStream_t in) { cudaMemcpyAsync(x, host, Bytes, cudaMemcpyHostToDevice, in); }
  void download(cudaStream_t in) { cudaMemcpyAsync(host, x, Bytes, cudaMemcpyDeviceToHost, in); }
};

void twoStreams() {
  Setup s;
  fill<<<1, 256, 0, s.one>>>(s.x);
  add<<<1, 256, 0, Fixed ? s.one : s.two>>>(s.x, s.y);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: no stream, event or wait orders a launch and a later launch
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted: the two are ordered
}

void twoHalves() {
  Setup s;
  fill<<<1, 256, 0, s.one>>>(s.x);
  add<<<1, 256, 0, s.two>>>(s.x + 256 * Fixed, s.y);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed:
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} inconclusive: nothing orders the two, but they were not seen to share a byte
}

void nonBlocking() {
  Setup s;
  cudaMemset(s.x, 0, Bytes);
  add<<<1, 256, 0, Fixed ? s.one : s.free>>>(s.x, s.y);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: {{.*}} a fill and a later launch
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted:
}

void perThread() {
  Setup s;
  s.upload(cudaStreamPerThread);
  if (Fixed)
    cudaStreamSynchronize(cudaStreamPerThread);
  add<<<1, 256, 0, s.one>>>(s.x, s.y);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: {{.*}} a copy and a later launch
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted:
}

void recordedTooEarly() {
  Setup s;
  cudaEventRecord(s.event, s.one);
  s.upload(s.one);
  if (Fixed)
    cudaEventRecord(s.event, s.one);
  cudaStreamWaitEvent(s.two, s.event);
  add<<<1, 256, 0, s.two>>>(s.x, s.y);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed:
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} refuted:
}

void notPolled() {
  Setup s;
  s.upload(s.one);
  while (Fixed && cudaStreamQuery(s.one) == cudaErrorNotReady)
    ;
  add<<<1, 256, 0, s.two>>>(s.x, s.y);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed:
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} inconclusive: cudaStreamQuery comes between the two
}

float readsTooEarly() {
  Setup s;
  s.download(s.one);
  cudaStreamSynchronize(Fixed ? s.one : s.two);
  return s.host[3];
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the host accesses byte 12 before any wait for the copy that writes it
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} inconclusive: this line was not seen
}

void refillsTooEarly() {
  Setup s;
  for (int i = 0; i < 4; ++i) {
    s.host[0] = i;
    // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the host accesses byte 0 before any wait for the copy that reads it
    // FIXED-DAG: :[[@LINE-2]]:{{.*}} inconclusive:
    s.upload(s.one);
    cudaEventRecord(s.event, s.one);
    if (Fixed)
      cudaEventSynchronize(s.event);
  }
}

void copiesTooEarly(const float *next) {
  Setup s;
  s.upload(s.one);
  if (Fixed)
    cudaDeviceSynchronize();
  memcpy(s.host, next, Bytes);
  // CHECK-DAG: :[[@LINE-1]]:{{.*}} confirmed: the host accesses
  // FIXED-DAG: :[[@LINE-2]]:{{.*}} inconclusive:
}

int main() {
  float next[256] = {};
  twoStreams();
  twoHalves();
  nonBlocking();
  perThread();
  recordedTooEarly();
  notPolled();
  readsTooEarly();
  refillsTooEarly();
  copiesTooEarly(next);
}
