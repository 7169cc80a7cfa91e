// RUN: %check(stream-race)
#include <cstdlib>
#include <cstring>

constexpr int Bytes = 1024;
__global__ void fill(float *x) { x[threadIdx.x] = 1; }
__global__ void add(const float *x, float *y) { y[threadIdx.x] += x[threadIdx.x]; }

struct Setup {
  float *x, *y, *host;
  cudaStream_t one, two, free;
  cudaEvent_t event;
  Setup() {
    cudaMalloc(&x, Bytes);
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
  add<<<1, 256, 0, s.two>>>(s.x, s.y);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'add' reads '{{.*}}x' in a stream while 'fill' in another may still be writing it [stream-race]
  // CHECK: :[[@LINE-3]]:{{[0-9]+}}: note: the earlier work is queued here
}

void nonBlocking() {
  Setup s;
  cudaMemset(s.x, 0, Bytes);
  add<<<1, 256, 0, s.free>>>(s.x, s.y);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} in a non-blocking stream while a memset in the default stream{{.*}}]
}

void perThread() {
  Setup s;
  s.upload(cudaStreamPerThread);
  add<<<1, 256, 0, s.one>>>(s.x, s.y);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} a copy in the thread's default stream{{.*}}]
}

void recordedTooEarly() {
  Setup s;
  cudaEventRecord(s.event, s.one);
  s.upload(s.one);
  cudaStreamWaitEvent(s.two, s.event);
  add<<<1, 256, 0, s.two>>>(s.x, s.y);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'add' reads{{.*}}]
}

void branchesOfGraph() {
  Setup s;
  cudaStreamBeginCapture(s.one, cudaStreamCaptureModeGlobal);
  cudaEventRecord(s.event, s.one);
  cudaStreamWaitEvent(s.two, s.event);
  fill<<<1, 256, 0, s.one>>>(s.x);
  add<<<1, 256, 0, s.two>>>(s.x, s.y);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'add' reads{{.*}}]
}

void omitsStream(float *x, float *y, cudaStream_t stream) {
  fill<<<1, 256, 0, stream>>>(x);
  add<<<1, 256>>>(x, y);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'add' reads 'x' in the default stream while 'fill' in the given stream{{.*}}]
  fill<<<1, 256, 0, stream>>>(y);
}

float readsTooEarly() {
  Setup s;
  s.download(s.one);
  cudaSetDevice(0);
  cudaStreamSynchronize(s.two);
  return s.host[3];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads '{{.*}}host' while a copy in a stream may still be writing it{{.*}}]
}

void refillsTooEarly(int steps) {
  Setup s;
  for (int i = 0; i < steps; ++i) {
    s.host[0] = i;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes {{.*}} may still be reading it{{.*}}]
    s.upload(s.one);
  }
}

void copiesTooEarly(const float *next) {
  Setup s;
  s.upload(s.one);
  memcpy(s.host, next, Bytes);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes{{.*}}]
}

void freesTooEarly() {
  Setup s;
  s.host = (float *)malloc(Bytes);
  cudaHostRegister(s.host, Bytes, 0);
  s.upload(s.one);
  free(s.host);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the host frees{{.*}}]
}

void onlyForTiming() {
  Setup s;
  fill<<<1, 256, 0, s.one>>>(s.x);
  fill<<<1, 256, 0, s.two>>>(s.x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 'fill' writes{{.*}}]
}

void bothDirectionsForTiming() {
  Setup s;
  auto copy = [](float *to, float *from, cudaStream_t in) {
    cudaMemcpyAsync(to, from, Bytes, cudaMemcpyDeviceToDevice, in);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: a copy reads{{.*}}]
  };
  copy(s.x, s.y, s.one);
  copy(s.y, s.x, s.two);
}

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
// RUN: cudamem-lint --fail-on=never --checks=stream-race %s -- --default-stream per-thread | FileCheck %s --check-prefix=THREAD
void defaultIsPerThread() {
  Setup s;
  s.upload(s.one);
  add<<<1, 256>>>(s.x, s.y);
  // THREAD: :[[@LINE-1]]:{{[0-9]+}}: warning: 'add' reads '{{.*}}x' in the thread's default stream
}
#endif

void oneKernelFeedsItself() {
  Setup s;
  add<<<1, 256, 0, s.one>>>(s.x, s.y);
  add<<<1, 256, 0, s.two>>>(s.y, s.x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'add' {{.*}} while 'add' in another{{.*}}]
}

float afterLoopOfUnknownLength(int steps) {
  Setup s;
  for (int step = 0; step < steps; ++step)
    s.download(s.one);
  return s.host[0];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the host reads {{.*}} while a copy{{.*}}]
}

void twoSlotsNeverWaitedFor() {
  Setup s;
  float *slots[2] = {s.host};
  cudaMallocHost(&slots[1], Bytes);
  for (int step = 0; step < 100; ++step) {
    memset(slots[step % 2], 0, Bytes);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: the host writes {{.*}} while a copy{{.*}}]
    cudaMemcpyAsync(s.x, slots[step % 2], Bytes, cudaMemcpyHostToDevice, s.one);
  }
}

int main(int, char **argv) {
  int n = atoi(argv[1]);
  Setup s;
  float *chunks;
  cudaMalloc(&chunks, 2 * n * Bytes);
  cudaMemsetAsync(chunks + n * 256, 0, n * Bytes, s.one);
  fill<<<1, 256, 0, s.two>>>(chunks);
  fill<<<1, 256, 0, s.two>>>(chunks + n * 256);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1024, 'fill' writes 'chunks'{{.*}}]
}
