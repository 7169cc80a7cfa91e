// RUN: %check(peer-access)
#include <thread>
#include <vector>

struct Job { float *data; };
__global__ void touch(float *x) { x[threadIdx.x] = 0; }
__global__ void runJob(Job job) { job.data[threadIdx.x] = 0; }
__global__ void viaTable(float **table) { table[0][threadIdx.x] = 0; }

static float *allocateOn(int device) {
  float *p;
  cudaSetDevice(device);
  cudaMalloc(&p, 1024);
  return p;
}

void library(int from, int to) {
  float *x = allocateOn(from);
  cudaSetDevice(to);
  touch<<<1, 32>>>(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 'touch' runs on device 'to' and uses 'x' of device 'from', which fails unless access is enabled elsewhere{{.*}}]
}

int main(int, char **argv) {
  float *first = allocateOn(0), *second = allocateOn(1);
  int possible;
  cudaDeviceCanAccessPeer(&possible, 1, 0);
  touch<<<1, 32>>>(first);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' runs on device 1 and uses 'first' of device 0, to which it has no access{{.*}}]
  // CHECK: note: allocated here, on device 0
  // CHECK: note: this only asks whether access is possible
  runJob<<<1, 32>>>({first});
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'runJob' runs on device 1{{.*}}]

  float **table;
  cudaMalloc(&table, sizeof first);
  cudaMemcpy(table, &first, sizeof first, cudaMemcpyHostToDevice);
  viaTable<<<1, 32>>>(table);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'viaTable' runs on device 1 and uses 'first'{{.*}}]

  cudaDeviceEnablePeerAccess(0, 0);
  cudaSetDevice(0);
  touch<<<1, 32>>>(second);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}{{.*}}]
  // CHECK: note: this gives device 1 access to device 0, not the other way round

  float *pooled;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocAsync(&pooled, 1024, stream);
  cudaSetDevice(1);
  touch<<<1, 32>>>(pooled);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}{{.*}}]
  // CHECK: note: this has no effect on memory from 'cudaMallocAsync'
  touch<<<1, 32, 0, stream>>>(second);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: launch of 'touch' on device 1 into a stream of device 0 fails{{.*}}]

  cudaDeviceDisablePeerAccess(0);
  touch<<<1, 32>>>(first);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}{{.*}}]
  // CHECK: note: access is taken away here

  std::thread worker([&] {
    touch<<<1, 32>>>(second);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' runs on device 0 and uses 'second' of device 1{{.*}}]
  });
  worker.join();

  int count;
  cudaGetDeviceCount(&count);
  std::vector<float *> parts(count);
  for (int d = 0; d < count; ++d)
    parts[d] = allocateOn(d);
  for (int d = 0; d < count; ++d)
    touch<<<1, 32>>>(parts[d]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' runs on device 1 and uses {{.*}} of device 0{{.*}}]

  int gpu[2] = {atoi(argv[1]), atoi(argv[2])};
  float *chosen = allocateOn(gpu[0]);
  cudaSetDevice(gpu[1]);
  touch<<<1, 32>>>(chosen);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' runs on device 'gpu[1]' and uses 'chosen' of device 'gpu[0]'{{.*}}]
}
