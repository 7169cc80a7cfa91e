// RUN: %check(shared-memory-size --arch=sm_86)

constexpr auto OptIn = cudaFuncAttributeMaxDynamicSharedMemorySize;

__device__ float fromCallee() {
  __shared__ float second[8000];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'summed' has 52,000 bytes of static shared memory, and 49,152 bytes are allowed{{.*}}]
  return second[threadIdx.x];
}

__global__ void summed(float *out) {
  __shared__ float first[5000];
  *out = first[threadIdx.x] + fromCallee();
}

template <class T> __global__ void perType(T *out) {
  __shared__ T cache[8192];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'perType<double>' has 65,536 bytes{{.*}}]
  *out = cache[threadIdx.x];
}

template <int Variant> __global__ void dynamic(float *out) {
  extern __shared__ float words[];
  *out = words[0];
}

__global__ void mixed(float *out) {
  __shared__ float fixed[4096];
  *out = fixed[threadIdx.x];
}

void growing(float *out, int width) {
  dynamic<5><<<1, 256, width * sizeof(float)>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: launch of 'dynamic<5>' fails once 'width' reaches 12,289{{.*}}]
}

int main() {
  float *out;
  cudaMalloc(&out, 8);
  perType<<<1, 1024>>>(out);
  perType<<<1, 1024>>>((double *)out);
  dynamic<0><<<1, 1024, 49153>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: launch of 'dynamic<0>' asks for 49,153 bytes of shared memory, but 49,152 bytes are allowed without an opt-in{{.*}}]
  mixed<<<1, 1024, 40000>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: launch of 'mixed' asks for 56,384 bytes of shared memory (16,384 bytes static){{.*}}]
  cudaFuncSetAttribute(dynamic<1>, OptIn, 60000);
  dynamic<1><<<1, 1024, 70000>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} but it opted in to only 60,000 bytes{{.*}}]
  cudaFuncSetAttribute(dynamic<2>, OptIn, 101377);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: opting 'dynamic<2>' in to 101,377 bytes of shared memory fails: a block gets at most 101,376 bytes on sm_86{{.*}}]
  dynamic<3><<<1, 1024, 200000>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} a block gets at most 101,376 bytes on sm_86{{.*}}]
  cudaFuncSetAttribute(dynamic<4>, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  dynamic<4><<<1, 1024, 60000>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} without an opt-in{{.*}}]
  dynamic<6><<<1, 64, 40000>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 40,000 bytes of shared memory a block hold 'dynamic<6>' to 4 of 48 warps{{.*}}]
}

void takesAll() {
  int most;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(dynamic<7>, OptIn, most);
  cudaFuncSetAttribute(mixed, OptIn, most);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: opting 'mixed' in to 101,376 bytes of shared memory, besides its static 16,384 bytes, fails{{.*}}]
}

void misreadsProperties(float *out) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  dynamic<10><<<1, 1024, device.sharedMemPerBlockOptin>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: launch of 'dynamic<10>' asks for 101,376 bytes {{.*}} without an opt-in{{.*}}]
  cudaFuncSetAttribute(dynamic<11>, OptIn, device.sharedMemPerMultiprocessor);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: opting 'dynamic<11>' in to 102,400 bytes{{.*}}]
}

bool clearsError() {
  if (cudaFuncSetAttribute(dynamic<12>, OptIn, 256 << 10) != cudaSuccess) {
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: opting 'dynamic<12>'{{.*}}]
    cudaGetLastError();
    return false;
  }
  return true;
}

void skipsSize() {
  for (int size = 64 << 10; size <= 256 << 10; size *= 4) {
    cudaError_t status = cudaFuncSetAttribute(dynamic<13>, OptIn, size);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: opting 'dynamic<13>'{{.*}}]
    if (status != cudaSuccess)
      continue;
  }
}

bool answers() { return cudaFuncSetAttribute(dynamic<14>, OptIn, 256 << 10) == cudaSuccess; }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: opting 'dynamic<14>'{{.*}}]

int givesUp() {
  cudaError_t status = cudaFuncSetAttribute(dynamic<15>, OptIn, 256 << 10);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: opting 'dynamic<15>'{{.*}}]
  if (status != cudaSuccess)
    return 1;
  return 0;
}

void triesSmallerSizes() {
  int bytes = 128 << 10;
  while (cudaFuncSetAttribute(dynamic<8>, OptIn, bytes) != cudaSuccess)
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: opting 'dynamic<8>' in to 131,072 bytes{{.*}}]
    bytes /= 2;
}

void inGraph(cudaGraph_t graph, float *out) {
  void *arguments[] = {&out};
  cudaKernelNodeParams launch = {(void *)dynamic<9>, dim3(1), dim3(1024), 65536, arguments};
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &launch);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: launch of 'dynamic<9>' asks for 65,536 bytes{{.*}}]
}

void tooLargeByDefault(float *out, bool isGiven, int given) {
  int count = isGiven ? given : 16384;
  dynamic<16><<<1, 1024, count * sizeof(float)>>>(out);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: launch of 'dynamic<16>' fails once 'count' reaches 12,289: {{.*}}; it can be 16,384{{.*}}]
}
