// Programs written for toolkits that are long gone.
// RUN: %lint %s -- -arch=sm_35 | FileCheck %s
// RUN: %lint %s | FileCheck %s
// CHECK: 1 kernel analysed

#include <texture_fetch_functions.h>

texture<float4, 1, cudaReadModeElementType> points;
texture<uchar4, 2, cudaReadModeNormalizedFloat> image;

void bind(textureReference &), bindAll(const struct textureReference *);
namespace legacy {
struct textureReference;
void bind(textureReference &);
void bindPoints() { bind(points); }
} // namespace legacy
enum Status { Done, Last = 16 };
bool isOld(Status status) {
  switch (status) {
  case CUFFT_LICENSE_ERROR:
    return true;
  default:
    return false;
  }
}
// A program may have taken a removed name for itself.
struct mul24 {};
mul24 own;

__global__ void blend(float *out) {
  float value = tex1Dfetch(points, threadIdx.x).x + tex2D(image, 0.f, 0.f).w;
  if (__any(value > 0))
    out[threadIdx.x] = __shfl_down(value, 1) + __ballot(1) + saturate(value);
}

int main() {
  unsigned texture = 0;
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  float *out;
  cudaMallocManaged(&out, 128);
  cudaMemAdvise(out, 128, cudaMemAdviseSetReadMostly, 0);
  cudaMemPrefetchAsync(out, 128, 0);
  image.filterMode = cudaFilterModeLinear;
  cudaBindTexture(0, points, out, 128);
  bind(points);
  bindAll(&image);
  blend<<<1, 32>>>(out);
  cudaThreadSynchronize();
  return properties.clockRate + properties.deviceOverlap + texture;
}
