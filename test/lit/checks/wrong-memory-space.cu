// RUN: %check(wrong-memory-space)
#include <cstring>
#include <vector>

struct Matrix { float *elements; };
__global__ void touch(float *x) { x[threadIdx.x] = 0; }
__global__ void nested(Matrix *m) { m->elements[threadIdx.x] = 0; }
__device__ int counter;

int main() {
  float stack[32], *device, *pinned, *heap = (float *)malloc(128);
  std::vector<float> values(32);
  cudaMalloc(&device, 128);
  cudaMallocHost(&pinned, 128);
  touch<<<1, 32>>>(stack);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' dereferences 'stack', which is memory on the host's stack; that works only on systems with HMM or ATS{{.*}}]
  touch<<<1, 32>>>(values.data());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' dereferences 'values', which is memory from 'std::vector'{{.*}}]
  Matrix shallow{heap}, *copied;
  cudaMalloc(&copied, sizeof shallow);
  cudaMemcpy(copied, &shallow, sizeof shallow, cudaMemcpyHostToDevice);
  nested<<<1, 32>>>(copied);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'nested' dereferences 'heap', found through 'copied', which is memory from 'malloc'{{.*}}]
  device[3] = 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: host code dereferences 'device', which is memory from 'cudaMalloc'{{.*}}]
  memset(device, 0, 128);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: host code dereferences 'device'{{.*}}]
  cudaMemcpy(heap, device, 128, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemcpy' is told that its destination is on the device, but 'heap' is memory from 'malloc'{{.*}}]
  cudaFree(pinned);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaFree' cannot free 'pinned', which is memory from 'cudaMallocHost'; use cudaFreeHost{{.*}}]
  free(copied);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'free' cannot free 'copied', {{.*}} use cudaFree{{.*}}]
  cudaFree(device);
  touch<<<1, 32>>>(device);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' uses 'device' after it was freed{{.*}}]
  // CHECK: note: allocated here
  // CHECK: note: freed here
  cudaMemcpy(heap, device, 128, cudaMemcpyDeviceToHost);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemcpy' uses 'device' after it was freed{{.*}}]
  cudaFree(device);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaFree' uses 'device' after it was freed{{.*}}]
}
