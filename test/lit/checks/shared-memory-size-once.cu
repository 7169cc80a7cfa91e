// RUN: %check(shared-memory-size)

constexpr int Bytes = 64 << 10;
template <int> static __global__ void fill() {
  extern __shared__ char bytes[];
  bytes[threadIdx.x] = 0;
}
#define OPT_IN(kernel) \
  cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, Bytes)

void onceForProcess() {
  static bool done = false;
  if (!done) {
    OPT_IN(fill<0>);
    // CHECK: :[[@LINE-1]]:{{.*}} warning: 'fill' is opted in to 65,536 bytes of shared memory only once{{.*}}]
    done = true;
  }
  fill<0><<<1, 1024, Bytes>>>();
}

void onceForDevice() {
  static bool done[16];
  int device;
  cudaGetDevice(&device);
  if (!done[device]) {
    OPT_IN(fill<1>);
    done[device] = true;
  }
  fill<1><<<1, 1024, Bytes>>>();
}
