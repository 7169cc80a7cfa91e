// RUN: %check(stream-race)
// CHECK: analysed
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

__global__ void fillFrom(float *x, int first) { x[first + threadIdx.x] = 1; }
__global__ void fillKind(float *x, const float *kinds, int kind) {
  if (kinds[threadIdx.x] == kind)
    x[threadIdx.x] += 1;
}
__global__ void count(float *x) { atomicAdd(x, 1); }
void unseen();

template <class Wait> void orderedBy(Wait wait) {
  Setup s;
  s.upload(s.one);
  wait(s);
  fill<<<1, 256, 0, s.two>>>(s.x);
}

void waits() {
  orderedBy([](Setup &) { cudaDeviceSynchronize(); });
  orderedBy([](Setup &s) { cudaStreamSynchronize(s.one); });
  orderedBy([](Setup &s) { cudaStreamSynchronize(0); });
  orderedBy([](Setup &s) { while (cudaStreamQuery(s.one) == cudaErrorNotReady); });
  orderedBy([](Setup &s) { cudaEventRecord(s.event, s.one); cudaStreamWaitEvent(s.two, s.event); });
  orderedBy([](Setup &s) { cudaEventRecord(s.event, s.one); cudaEventSynchronize(s.event); });
  orderedBy([](Setup &s) { cudaEventRecord(s.event); });
  orderedBy([](Setup &s) { fill<<<1, 256>>>(s.y); });
  orderedBy([](Setup &s) { float v; cudaMemcpy(&v, s.y, 4, cudaMemcpyDeviceToHost); });
  orderedBy([](Setup &s) { cudaFree(s.y); });
  orderedBy([](Setup &) { unseen(); });
}

void chunks(int size) {
  Setup s;
  cudaStream_t streams[] = {s.one, s.two};
  for (int i = 0; i < 2; ++i) {
    cudaMemcpyAsync(s.x + i * 128, s.host + i * 128, 512, cudaMemcpyHostToDevice, streams[i]);
    fill<<<1, 128, 0, streams[i]>>>(s.x + i * 128);
    fillFrom<<<1, 128, 0, streams[i]>>>(s.x, i * 128);
    fillFrom<<<1, 128, 0, streams[i]>>>(s.y, i * size);
    cudaMemcpyAsync(s.host + i * 128, s.x + i * 128, 512, cudaMemcpyDeviceToHost, streams[i]);
  }
}

void sharedOnPurpose() {
  Setup s;
  fillKind<<<1, 256, 0, s.one>>>(s.x, s.host, 1);
  fillKind<<<1, 256, 0, s.two>>>(s.x, s.host, 2);
  count<<<1, 256, 0, s.one>>>(s.y);
  count<<<1, 256, 0, s.two>>>(s.y);
}

void alternatives(bool first) {
  Setup s;
  if (first)
    s.upload(s.one);
  if (!first)
    fill<<<1, 256, 0, s.two>>>(s.x);
}

float hostUsesThatAreSafe() {
  Setup s;
  s.upload(s.one);
  float onlyRead = s.host[0], pageable[256];
  cudaMemcpyAsync(s.y, pageable, Bytes, cudaMemcpyHostToDevice, s.one);
  pageable[0] = 1;
  cudaMemcpyAsync(pageable, s.y, Bytes, cudaMemcpyDeviceToHost, s.one);
  s.host[0] = pageable[0];
  s.download(s.one);
  cudaFreeHost(s.host);
  return onlyRead;
}

void onlyCaptured() {
  Setup s;
  cudaGraph_t graph;
  cudaStreamBeginCapture(s.one, cudaStreamCaptureModeGlobal);
  s.upload(s.one);
  s.host[0] = 1;
  fill<<<1, 256, 0, s.free>>>(s.x);
  cudaStreamEndCapture(s.one, &graph);
  s.host[0] = 2;
}

void streamsThatMayBeOne(float *x, float *y, cudaStream_t a, cudaStream_t b) {
  fill<<<1, 256, 0, a>>>(x);
  add<<<1, 256, 0, b>>>(x, y);
}

void testedToBeDefault(float *x, float *y, cudaStream_t stream) {
  if (stream == 0) {
    fill<<<1, 256>>>(x);
    add<<<1, 256, 0, stream>>>(x, y);
  }
}

void leavesWithWorkInFlight(float *x, bool a, bool b) {
  float *host;
  cudaStream_t stream;
  cudaMallocHost(&host, 1024);
  cudaStreamCreate(&stream);
  if (a)
    if (b) {
      cudaMemcpyAsync(host, x, 1024, cudaMemcpyDeviceToHost, stream);
      return;
    }
  host[0] = 0;
}
