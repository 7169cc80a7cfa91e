// What one iteration leaves for the next, however long the loop.
//
// RUN: %check(redundant-transfer)
#include <algorithm>
#include <chrono>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <vector>

constexpr size_t N = 4096, Bytes = N * sizeof(float);
constexpr auto Up = cudaMemcpyHostToDevice, Down = cudaMemcpyDeviceToHost;

__global__ void step(float *to, const float *from) { to[threadIdx.x] += from[threadIdx.x]; }

struct Buffers {
  float *host = new float[N], *a, *b;
  Buffers() { cudaMalloc(&a, Bytes), cudaMalloc(&b, Bytes); }
};

float roundTrip(int steps) {
  Buffers s;
  for (int t = 0; t < steps; ++t) {
    cudaMemcpy(s.a, s.host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} sends back data that the host never changed{{.*}}]
    // CHECK: note: after this download both sides hold the same bytes
    // CHECK: note: this loop repeats it; only the first copy is needed, so make it before the loop
    step<<<1, 256>>>(s.a, s.b);
    cudaMemcpy(s.host, s.a, Bytes, Down);
  }
  return s.host[0];
}

float changedLate() {
  Buffers s;
  for (int t = 0; t < 500; ++t) {
    cudaMemcpy(s.a, s.host, Bytes, Up);
    step<<<1, 256>>>(s.a, s.b);
    cudaMemcpy(s.host, s.a, Bytes, Down);
    if (t == 300)
      s.host[7] = 0;
  }
  return s.host[0];
}

float pingPong() {
  Buffers s;
  for (int t = 0; t < 500; ++t) {
    cudaMemcpy(s.a, s.host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} by way of the host{{.*}}]
    // CHECK: note: this loop runs 500 times; only the first copy has to come from the host
    step<<<1, 256>>>(s.b, s.a);
    cudaMemcpy(s.host, s.b, Bytes, Down);
  }
  return s.host[0];
}

void usedBeforeTheCopy() {
  Buffers s;
  for (int t = 0; t < 100; ++t) {
    step<<<1, 256>>>(s.b, s.a);
    cudaMemcpy(s.a, s.host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} sends the same data again{{.*}}]
    // CHECK: note: this loop runs 100 times; only the first copy is needed, where it stands
  }
}

void keepsAllocating(int steps) {
  Buffers s;
  float *scratch = nullptr, *view = nullptr;
  for (int t = 0; t < steps; ++t) {
    cudaFree(scratch);
    cudaMalloc(&scratch, Bytes);
    view = scratch;
    cudaMemcpy(s.a, s.host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} sends the same data again{{.*}}]
    step<<<1, 256>>>(view, s.a);
  }
}

void scratchInEachIteration() {
  Buffers s;
  for (int t = 0; t < 100; ++t) {
    cudaMemcpy(s.a, s.host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} sends the same data again{{.*}}]
    step<<<1, 256>>>(s.b, s.a);
    std::vector<float> scratch(8);
    std::generate(scratch.begin(), scratch.end(), [] { return 1.f; });
  }
}

float swapsOnHost() {
  Buffers s;
  float *current = s.host, *next = new float[N];
  for (int t = 0; t < 100; ++t) {
    cudaMemcpy(s.a, current, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'current' {{.*}} by way of the host{{.*}}]
    step<<<1, 256>>>(s.b, s.a);
    cudaMemcpy(next, s.b, Bytes, Down);
    std::swap(current, next);
  }
  return current[0];
}

void severalLayers() {
  Buffers layers[3];
  for (int t = 0; t < 100; ++t)
    for (Buffers &layer : layers) {
      cudaMemcpy(layer.a, layer.host, Bytes, Up);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} sends the same data again{{.*}}]
      // CHECK: note: this loop runs 100 times; only the copies of its first iteration are needed
      step<<<1, 256>>>(layer.b, layer.a);
    }
}

// A stream does not keep the address that it reads into.
void readFromFile() {
  Buffers s;
  std::ifstream file("input");
  file.read((char *)s.host, Bytes);
  std::map<int, int> seen;
  for (int t = 0; t < 100; ++t) {
    cudaMemcpy(s.a, s.host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload {{.*}} sends the same data again{{.*}}]
    step<<<1, 256>>>(s.b, s.a);
    ++seen[t];
  }
}

auto warmsUp() {
  Buffers s;
  for (int t = 0; t < 3; ++t)
    cudaMemcpy(s.a, s.host, Bytes, Up);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: upload{{.*}}]
  auto start = std::chrono::steady_clock::now();
  cudaMemcpy(s.a, s.host, Bytes, Up);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: upload{{.*}}]
  return std::chrono::steady_clock::now() - start;
}

float throughCallback() {
  Buffers s;
  std::function<void()> after = [&] { cudaMemcpy(s.host, s.a, Bytes, Down); };
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: download {{.*}} is overwritten by the next iteration{{.*}}]
  for (int t = 0; t < 100; ++t) {
    step<<<1, 256>>>(s.a, s.b);
    if (after)
      after();
  }
  return s.host[0];
}

float readByDeleter() {
  Buffers s;
  float sum = 0;
  for (int t = 0; t < 100; ++t) {
    std::shared_ptr<int> report(&t, [&](int *) { sum += s.host[0]; });
    step<<<1, 256>>>(s.a, s.b);
    cudaMemcpy(s.host, s.a, Bytes, Down);
  }
  return sum;
}

struct Cell { float value; };
__global__ void setMember(Cell *cells, float Cell::*member) { cells[threadIdx.x].*member = 1; }

void writtenThroughMemberPointer() {
  Buffers s;
  for (int t = 0; t < 100; ++t) {
    cudaMemcpy(s.a, s.host, Bytes, Up);
    step<<<1, 256>>>(s.b, s.a);
    setMember<<<1, 256>>>((Cell *)s.a, &Cell::value);
  }
}
