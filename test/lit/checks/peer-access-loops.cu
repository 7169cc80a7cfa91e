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

void makeStreams(cudaStream_t *streams) {
  for (int gpu = 0; gpu < 2; ++gpu) {
    cudaSetDevice(gpu);
    cudaStreamCreate(&streams[gpu]);
  }
}
void work();

void neverSelects(float **x) {
  cudaStream_t streams[2];
  makeStreams(streams);
  work();
  for (int gpu = 0; gpu < 2; ++gpu)
    touch<<<1, 32, 0, streams[gpu]>>>(x[gpu]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'touch' is launched into streams of devices 0 and 1 from one device{{.*}}]
}

void createsAllOnOne(float **x) {
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  for (int gpu = 0; gpu < 2; ++gpu) {
    cudaSetDevice(gpu);
    touch<<<1, 32, 0, streams[gpu]>>>(x[gpu]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'touch' is launched on devices 0 and 1 into streams of one device{{.*}}]
  }
}

void onlyItsOwn(float **x, int mine) {
  cudaStream_t streams[2];
  makeStreams(streams);
  work();
  for (int gpu = 0; gpu < 2; ++gpu)
    if (gpu == mine)
      touch<<<1, 32, 0, streams[gpu]>>>(x[gpu]);
}
