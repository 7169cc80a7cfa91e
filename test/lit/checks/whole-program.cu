// Host faults that run through classes, containers, static state and threads.
// RUN: cudamem-lint --by-place --all --fail-on=never %s | FileCheck %s --implicit-check-not='[peer-access]' --implicit-check-not='[redundant-transfer]' --implicit-check-not='[shared-memory-size]'
#include <algorithm>
#include <array>
#include <functional>
#include <future>
#include <iostream>
#include <memory>
#include <numeric>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#define CHECKED(call)                                                          \
  if (cudaError_t status = (call); status != cudaSuccess)                      \
  throw std::runtime_error(std::string(#call) + cudaGetErrorString(status))

constexpr size_t N = 4096, Bytes = N * sizeof(float);

__global__ void add(float *sum, const float *x) { sum[threadIdx.x] += x[threadIdx.x]; }
template <class T> __global__ void staged(T *) {}

class Buffer {
public:
  Buffer() { CHECKED(cudaMalloc(&data_, Bytes)); }
  explicit Buffer(int device) {
    CHECKED(cudaSetDevice(device));
    CHECKED(cudaMalloc(&data_, Bytes));
  }
  Buffer(Buffer &&other) noexcept : data_(other.data_) { other.data_ = nullptr; }
  ~Buffer() { cudaFree(data_); }
  float *get() const { return data_; }

private:
  float *data_ = nullptr;
};

struct Stage {
  virtual ~Stage() = default;
  virtual void run(float *sum) = 0;
};

struct Filter : Stage {
  std::vector<float> taps = std::vector<float>(N);
  Buffer onDevice;
  int calls = 0;
  void run(float *sum) override {
    CHECKED(cudaMemcpy(onDevice.get(), taps.data(), Bytes, cudaMemcpyHostToDevice));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'taps' (16,384 bytes) sends the same data again{{.*}}]
    add<<<1, 256>>>(sum, onDevice.get());
    std::cout << "call " << ++calls << std::endl;
  }
};

static void doubleOnGpu(std::vector<float> &values) {
  Buffer x;
  CHECKED(cudaMemcpy(x.get(), values.data(), Bytes, cudaMemcpyHostToDevice));
  add<<<1, 256>>>(x.get(), x.get());
  CHECKED(cudaMemcpy(values.data(), x.get(), Bytes, cudaMemcpyDeviceToHost));
}

static void onlyTheLastMatters(std::vector<float> &state) {
  Buffer x;
  for (int step = 0; step < 500; ++step) {
    add<<<1, 256>>>(x.get(), x.get());
    CHECKED(cudaMemcpy(state.data(), x.get(), Bytes, cudaMemcpyDeviceToHost));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: download {{.*}} is overwritten by the next iteration{{.*}}]
  }
  std::cout << std::accumulate(state.begin(), state.end(), 0.f) << '\n';
  CHECKED(cudaMemcpy(x.get(), &state[1], Bytes / 2, cudaMemcpyHostToDevice));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} is overwritten before anything reads it{{.*}}]
  CHECKED(cudaMemset(x.get(), 0, Bytes));
}

static void withWorkspace(float *sum) {
  static Buffer workspace;
  add<<<1, 256>>>(sum, workspace.get());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'add' runs on device 1 and uses {{.*}} of device 0{{.*}}]
}

template <class T> void launchStaged(T *x) {
  static bool once = cudaFuncSetAttribute(staged<float>, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  staged<T><<<1, 1024, 65536>>>(x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: launch of 'staged<double>' asks for 65,536 bytes{{.*}}]
}

int main() try {
  Buffer sum;
  std::unique_ptr<Stage> filter = std::make_unique<Filter>();
  for (int frame = 0; frame < 100; ++frame)
    filter->run(sum.get());

  std::vector<float> values(N);
  std::mt19937 random;
  std::generate(values.begin(), values.end(), [&] { return random(); });
  doubleOnGpu(values);
  doubleOnGpu(values);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: upload of 'values' (16,384 bytes) moves device data {{.*}} by way of the host{{.*}}]
  std::cout << values[0];
  onlyTheLastMatters(values);
  launchStaged(sum.get());
  launchStaged((double *)sum.get());

  std::vector<Buffer> shards;
  for (int device : {0, 1, 2})
    shards.emplace_back(device);
  std::array<float *, 2> pair{shards[0].get(), shards[1].get()};
  for (int device = 0; device < 2; ++device) {
    CHECKED(cudaSetDevice(device));
    withWorkspace(pair[device]);
  }
  std::function<void(float *)> submit = [](float *x) {
    add<<<1, 256>>>(x, x);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'add' runs on device 1 and uses {{.*}} of device 2{{.*}}]
  };
  submit(shards.back().get());
  std::async(std::launch::async, [&] {
    add<<<1, 256>>>(pair[1], pair[1]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'add' runs on device 0 and uses {{.*}} of device 1{{.*}}]
  }).get();
} catch (const std::exception &error) {
  std::cerr << error.what();
}
