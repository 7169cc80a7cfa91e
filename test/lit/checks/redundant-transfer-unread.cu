// Copies whose bytes are hardly used, or that take a detour.
//
// RUN: %check(redundant-transfer)
#include <cstdio>
#include <cstring>
#include <vector>

constexpr size_t N = 4096, Bytes = N * sizeof(float);
constexpr auto Up = cudaMemcpyHostToDevice, Down = cudaMemcpyDeviceToHost;

__global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i;
}
__global__ void fillRows(float *out, int width, int height) {
  int x = threadIdx.x + blockDim.x * blockIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  out[y * width + x] = x;
}
__global__ void fillStriding(float *out, size_t n) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = i;
}
__global__ void twice(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}
__global__ void add(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] += 1;
}
__global__ void fillInterior(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > 0 && i < n) out[i] = i;
}
__global__ void fillChosen(float *out, const float *in, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || in[i] < 0) return;
  out[i] = i;
}
__global__ void fillShifted(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  i += 1;
  if (i < n) out[i] = i;
}
__global__ void fillFirstTurn(float *out, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x) out[first] = i;
}

float *onDevice(size_t bytes) {
  float *d;
  cudaMalloc(&d, bytes);
  return d;
}

float *overwritten(const float *h, int n) {
  float *d = onDevice(n * sizeof(float));
  cudaMemcpy(d, h, n * sizeof(float), Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'h' is overwritten before anything reads it{{.*}}]
  // CHECK: note: it is overwritten here, so the copy can go
  fill<<<(n + 255) / 256, 256>>>(d, n);
  return d;
}

float *overwrittenByRows(const float *h, int width, int height) {
  float *d = onDevice(sizeof(float) * width * height);
  cudaMemcpy(d, h, sizeof(float) * width * height, Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'h' is overwritten{{.*}}]
  fillRows<<<dim3((width + 15) / 16, (height + 15) / 16), dim3(16, 16)>>>(d, width, height);
  return d;
}

float *overwrittenInStrides(const float *h, size_t n) {
  float *d = onDevice(n * sizeof(float));
  cudaMemcpy(d, h, n * sizeof(float), Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'h' is overwritten{{.*}}]
  fillStriding<<<4, 256>>>(d, n);
  return d;
}

#define SILENT(name, ...)                                                      \
  float *name(const float *h, const float *in, int n, int m) {                 \
    float *d = onDevice(n * sizeof(float));                                    \
    cudaMemcpy(d, h, n * sizeof(float), Up);                                   \
    __VA_ARGS__;                                                               \
    return d;                                                                  \
  }
SILENT(tailLeft, fill<<<n / 256, 256>>>(d, n))
SILENT(gridCapped, fill<<<64, 256>>>(d, n))
SILENT(otherCount, fill<<<(m + 255) / 256, 256>>>(d, m))
SILENT(allButLast, fill<<<(n + 255) / 256, 256>>>(d, n - 1))
SILENT(allButFirst, fill<<<(n + 255) / 256, 256>>>(d + 1, n))
SILENT(onOnePath, if (m) fill<<<(n + 255) / 256, 256>>>(d, n))
SILENT(inPlace, twice<<<(n + 255) / 256, 256>>>(d, d, n))
SILENT(updated, add<<<(n + 255) / 256, 256>>>(d, n))
SILENT(borderKept, fillInterior<<<(n + 255) / 256, 256>>>(d, n))
SILENT(someKept, fillChosen<<<(n + 255) / 256, 256>>>(d, in, n))
SILENT(shifted, fillShifted<<<(n + 255) / 256, 256>>>(d, n))
SILENT(firstTurn, fillFirstTurn<<<4, 256>>>(d, n))

void neverRead(const float *d) {
  std::vector<float> h(N);
  cudaMemcpy(h.data(), d, Bytes, Down);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: download of 'd' (16,384 bytes) goes to 'h', which nothing reads{{.*}}]
}

void readOnOnePath(const float *d, bool prints) {
  std::vector<float> h(N);
  cudaMemcpy(h.data(), d, Bytes, Down);
  if (prints) fwrite(h.data(), 1, Bytes, stdout);
}

std::vector<float> returned(const float *d) {
  std::vector<float> h(N);
  cudaMemcpy(h.data(), d, Bytes, Down);
  return h;
}

float barelyRead(const float *d) {
  float h[N];
  cudaMemcpy(h, d, Bytes, Down);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: download of 'd' (16,384 bytes) is for the sake of 8 bytes{{.*}}]
  return h[0] + h[N - 1];
}

float readAnywhere(const float *d, int at) {
  float h[N];
  cudaMemcpy(h, d, Bytes, Down);
  return h[0] + h[at];
}

void throughSecondBuffer(float *to, const float *from) {
  float first[N], second[N];
  cudaMemcpy(first, from, Bytes, Down);
  memcpy(second, first, Bytes);
  cudaMemcpy(to, second, Bytes, Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'second' (16,384 bytes) moves device data to 'to' by way of the host{{.*}}]
}

void changedInSecondBuffer(float *to, const float *from) {
  float first[N], second[N];
  cudaMemcpy(first, from, Bytes, Down);
  memcpy(second, first, Bytes);
  second[1] = 0;
  cudaMemcpy(to, second, Bytes, Up);
}

struct Mesh {
  double *host, *device, time;
  int n;
  void init(), step();
};

void fieldsSetOutOfSight() {
  Mesh m;
  m.init();
  while (m.time < 1) {
    cudaMemcpy(m.host, m.device, m.n * sizeof(double), Down);
    cudaMemcpy(m.device, m.host, m.n * sizeof(double), Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} sends back data that the host never changed{{.*}}]
    m.step();
  }
}
