// RUN: %check(shared-memory-size)
// CHECK: kernels analysed

constexpr auto OptIn = cudaFuncAttributeMaxDynamicSharedMemorySize;

__global__ void atTheLimit(float *out) {
  __shared__ float cache[12288];
  *out = cache[threadIdx.x];
}

template <bool Large> __global__ void eitherArray(float *out) {
  if (Large) {
    __shared__ float large[9000];
    *out = large[threadIdx.x];
  } else {
    __shared__ float small[8000];
    *out = small[threadIdx.x];
  }
}

template <int Variant> __global__ void dynamic(float *out) {
  extern __shared__ float words[];
  *out = words[0];
}

void setUp() { cudaFuncSetAttribute(dynamic<0>, OptIn, 65536); }
void optsInElsewhere(float *out) { dynamic<0><<<1, 1024, 65536>>>(out); }

void bounded(float *out, int width) {
  if (width <= 4096)
    dynamic<1><<<1, 256, width * sizeof(float)>>>(out);
}

void sizedByBlock(float *out, int threads) {
  dynamic<2><<<1, threads, threads * sizeof(float)>>>(out);
}

int main() {
  float *out;
  cudaMalloc(&out, 4);
  eitherArray<true><<<1, 1024>>>(out);
  dynamic<3><<<1, 1024, 49152>>>(out);
  // With no target named, some GPU allows this.
  cudaFuncSetAttribute(dynamic<4>, OptIn, 232448);
  dynamic<4><<<1, 1024, 232448>>>(out);
  void (*kernels[])(float *) = {dynamic<5>, dynamic<6>};
  for (auto kernel : kernels)
    cudaFuncSetAttribute((const void *)kernel, OptIn, 65536);
  dynamic<6><<<1, 1024, 65536>>>(out);
  int devices;
  cudaGetDeviceCount(&devices);
  for (int d = 0; d < devices; ++d) {
    cudaSetDevice(d);
    cudaFuncSetAttribute(dynamic<7>, OptIn, 65536);
  }
  cudaSetDevice(1);
  dynamic<7><<<1, 1024, 65536>>>(nullptr);
}

void asksFirst(float *out) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (device.sharedMemPerBlockOptin >= 256 << 10)
    cudaFuncSetAttribute(dynamic<8>, OptIn, 256 << 10);
  cudaFuncSetAttribute(dynamic<9>, OptIn, device.sharedMemPerBlockOptin);
  dynamic<9><<<1, 1024, device.sharedMemPerBlockOptin>>>(out);
}

void launchesWhatFits(float *out, int count) {
  cudaFuncAttributes kernel;
  cudaFuncGetAttributes(&kernel, dynamic<10>);
  if (kernel.maxDynamicSharedSizeBytes >= 65536)
    dynamic<10><<<1, 1024, 65536>>>(out);
  int blocks;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, dynamic<11>, 1024, 65536);
  if (blocks)
    dynamic<11><<<blocks, 1024, 65536>>>(out);
  int capped = count > 8192 ? 8192 : count;
  dynamic<12><<<1, 1024, capped * sizeof(float)>>>(out);
}
