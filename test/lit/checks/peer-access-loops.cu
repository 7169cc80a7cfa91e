// RUN: %check(peer-access)
#include <cstdlib>
#include <thread>
#include <vector>

__global__ void touch(float *x) { x[threadIdx.x] += 1; }

void worker(float *x) {
  touch<<<1, 32>>>(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' runs on device 0 and uses {{.*}} of device 1{{.*}}]
}

void startsThreads() {
  std::vector<std::thread> threads;
  for (int d = 0; d < 2; ++d) {
    float *part;
    cudaSetDevice(d);
    cudaMalloc(&part, 128);
    threads.emplace_back(worker, part);
  }
  for (std::thread &thread : threads)
    thread.join();
}

void countedByUser(const char *text) {
  int gpus = atoi(text);
  float *parts[8];
  for (int d = 0; d < gpus; ++d) {
    cudaSetDevice(d);
    cudaMalloc(&parts[d], 128);
  }
  for (int d = 0; d < gpus; ++d)
    touch<<<1, 32>>>(parts[d]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'touch' runs on device 1 and uses 'parts' of device 0{{.*}}]
  for (int d = 0; d < gpus; ++d) {
    cudaSetDevice(d);
    touch<<<1, 32>>>(parts[d]);
  }
}

void streamsOnOneDevice() {
  int count;
  cudaGetDeviceCount(&count);
  cudaSetDevice(0);
  std::vector<cudaStream_t> streams(count);
  for (int d = 0; d < count; ++d)
    cudaStreamCreate(&streams[d]);
  for (int d = 0; d < count; ++d) {
    cudaSetDevice(d);
    touch<<<1, 32, 0, streams[d]>>>(nullptr);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: launch of 'touch' on device 1 into a stream of device 0 fails{{.*}}]
  }
}

int main(int, char **argv) {
  countedByUser(argv[1]);
  streamsOnOneDevice();
  startsThreads();
}
