// Classes with no user in sight, and buffers that containers hold.
//
// RUN: cudamem-lint --by-place --all --fail-on=never %s | FileCheck %s --implicit-check-not='{{warning|error}}:'
#include <cstdio>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

__global__ void scale(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
}
__global__ void scaleWide(double *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] *= 2;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with {{.*}} of 'x'{{.*}}]
}

__global__ void peek(const float *x) { printf("%f", *x); }

class ShortBuffer {
  double *values;
  int n;

public:
  explicit ShortBuffer(int count) : n(count) { cudaMalloc(&values, count * sizeof(float)); }
  ~ShortBuffer() { cudaFree(values); }
  void step() { scaleWide<<<(n + 255) / 256, 256>>>(values, n); }
};

class TwoPhases {
  float *values = nullptr;
  int n = 0;

public:
  void init(int count) {
    n = count;
    cudaMalloc(&values, n);
  }
  void load(const float *host) {
    cudaMemcpy(values, host, n * sizeof(float), cudaMemcpyHostToDevice);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}'values'{{.*}}]
  }
  ~TwoPhases() { cudaFree(values); }
};

class WrongFree {
  float *staging;

public:
  WrongFree() { cudaMallocHost(&staging, 4096); }
  ~WrongFree() {
    cudaFree(staging);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaFree' cannot free 'staging'{{.*}}]
  }
};

/// Its user sets the count and the flag, and fills the buffer, between calls.
struct Configured {
  float *values, host[4096];
  int count = 0;
  bool isDirty = false;
  Configured() {
    cudaMalloc(&values, sizeof host);
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  }
  ~Configured() { cudaFree(values); }
  void step() {
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    peek<<<1, 1>>>(values);
    if (isDirty) host[0] = 1;
    cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
    scale<<<(count + 255) / 256, 256>>>(values, count);
  }
};

/// The flag goes with the kind of memory.
class EitherKind {
  float *values;
  bool isManaged;

public:
  EitherKind() : isManaged(false) { cudaMalloc(&values, 1024); }
  ~EitherKind() { cudaFree(values); }
  void manage(bool chosen);
  void clearFirst() {
    if (isManaged) values[0] = 0;
  }
};

/// Its user passes a count that fits what it was made for.
class SizedByCaller {
  float *values;

public:
  explicit SizedByCaller(int atoms) { cudaMalloc(&values, atoms * sizeof(float)); }
  ~SizedByCaller() { cudaFree(values); }
  void step(int coordinates) { scale<<<(coordinates / 3 - 1) / 128 + 1, 128>>>(values, coordinates / 3); }
};

void byName(const float *host) {
  std::map<std::string, float *> fields;
  cudaMalloc(&fields["density"], 1024);
  cudaMalloc(&fields["energy"], 4096);
  cudaMemcpy(fields["energy"], host, 4096, cudaMemcpyHostToDevice);
  cudaMemcpy(fields.at("density"), host, 4096, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} 1,024{{.*}}]
  for (auto &[name, field] : fields) cudaFree(field);
}

void byNumber(int other) {
  std::unordered_map<int, float *> slabs;
  cudaMalloc(&slabs[7], 1024);
  cudaFree(slabs[7]);
  cudaMemset(slabs[7], 0, 1024);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} after it was freed{{.*}}]
  cudaMalloc(&slabs[other], 1024);
  cudaMemset(slabs[7], 0, 1024);
  cudaFree(slabs[other]);
}

void callersVector(std::vector<float> &host) {
  scale<<<1, 256>>>(host.data(), 256);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'scale' dereferences{{.*}}]
}

void registeredVector(std::vector<float> &host) {
  cudaHostRegister(host.data(), 1024, cudaHostRegisterMapped);
  scale<<<1, 256>>>(host.data(), 256);
}

void listOfDevices(const int *gpus, int count) {
  float *slabs[16];
  for (int d = 0; d < count; ++d) {
    cudaSetDevice(gpus[d]);
    cudaMalloc(&slabs[d], 1024);
    cudaMemset(slabs[d], 0, 1024);
  }
  for (int d = 0; d < count; ++d)
    scale<<<1, 256>>>(slabs[d], 256);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 'scale' runs on device 'gpus[1]' and uses 'slabs' of device 'gpus[0]'{{.*}}]
  for (int d = 0; d < count; ++d) cudaFree(slabs[d]);
}

struct GpuList { int operator[](int index) const; };

void streamOfAnotherEntry(const GpuList &gpus, int count, float **slabs) {
  cudaStream_t streams[16];
  for (int d = 0; d < count; ++d) {
    cudaSetDevice(gpus[d]);
    cudaStreamCreate(&streams[d]);
  }
  for (int d = 0; d < count; ++d) {
    cudaSetDevice(gpus[d]);
    scale<<<1, 256, 0, streams[d]>>>(slabs[d], 256);
  }
  for (int d = 0; d < count; ++d)
    scale<<<1, 256, 0, streams[d]>>>(slabs[d], 256);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: launch of 'scale' on device 'gpus[1]' into a stream of device 'gpus[0]' fails
}
