// RUN: %check(misaligned-access)
// CHECK: 6 kernels analysed
#include <cstdint>
#include <cstring>

struct __attribute__((packed)) Record {
  char tag;
  int values[2];
};
#pragma pack(push, 2)
struct Header {
  short kind;
  double weight;
};
#pragma pack(pop)

__global__ void packed(Record *records, Header *headers, Record *out) {
  records[threadIdx.x].values[1] = headers[threadIdx.x].weight;
  out[threadIdx.x] = records[threadIdx.x];
}

__global__ void bytewise(const char *in, int *out) {
  int word;
  memcpy(&word, in + threadIdx.x, sizeof word);
  out[threadIdx.x] = word;
}

__global__ void tested(float *x, float3 *points) {
  float *own = x + threadIdx.x;
  if (reinterpret_cast<uintptr_t>(own) % 16 == 0)
    *reinterpret_cast<float4 *>(own) = {};
  points[threadIdx.x] = {};
}

__global__ void second(float4 *part) { part[threadIdx.x] = {}; }

__global__ void rows(float *x, int columns) {
  if (columns % 4 == 0)
    *reinterpret_cast<float4 *>(x + blockIdx.x * columns) = {};
}

void launch(int count) {
  float *x;
  cudaMalloc(&x, (count + 4096) * sizeof(float) * 8);
  packed<<<1, 32>>>((Record *)x, (Header *)x, (Record *)x);
  bytewise<<<1, 32>>>((char *)x, (int *)x);
  tested<<<1, 32>>>(x, (float3 *)x);
  second<<<1, 32>>>(reinterpret_cast<float4 *>(x + (count + 3) / 4 * 4));
  rows<<<8, 1>>>(x, count);
}

__global__ void clearMapped(float *x, int n) {
  if (int(threadIdx.x) < n) x[threadIdx.x] = 0;
}
void addressInAnInteger(unsigned long long address, int n) { clearMapped<<<(n + 255) / 256, 256>>>((float *)address, n); }
