// RUN: %check(peer-access)
// CHECK: kernels analysed
#include <memory>
#include <optional>
#include <vector>

__global__ void touch(float *x) { x[threadIdx.x] = 0; }
__global__ void ignore(float *x, float *unused) { x[threadIdx.x] = unused != nullptr; }

struct Guard {
  int before;
  explicit Guard(int device) { cudaGetDevice(&before); cudaSetDevice(device); }
  ~Guard() { cudaSetDevice(before); }
};

static float *allocateOn(int device) {
  Guard guard(device);
  float *p;
  cudaMalloc(&p, 1024);
  return p;
}

struct Context { int device; };
void refresh(Context *);

void readAgain(Context *context) {
  float *x = allocateOn(context->device);
  refresh(context);
  cudaSetDevice(context->device);
  touch<<<1, 32>>>(x);
}

int main(int argc, char **) {
  float *first = allocateOn(0), *second = allocateOn(1), *managed, *pooled;
  touch<<<1, 32>>>(first);
  ignore<<<1, 32>>>(first, second);
  cudaMemcpy(first, second, 1024, cudaMemcpyDeviceToDevice);
  {
    auto guard = std::make_unique<Guard>(1);
    cudaMallocManaged(&managed, 1024);
    touch<<<1, 32>>>(second);
  }
  touch<<<1, 32>>>(first);
  touch<<<1, 32>>>(managed);

  int count;
  cudaGetDeviceCount(&count);
  std::vector<float *> parts;
  for (int d = 0; d < count; ++d)
    parts.push_back(allocateOn(d));
  for (int d = 0; d < count; ++d) {
    Guard guard(d);
    touch<<<1, 32>>>(parts[d]);
  }

  cudaMemPool_t pool;
  cudaDeviceGetDefaultMemPool(&pool, 0);
  cudaMallocAsync(&pooled, 1024, 0);
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 1}, cudaMemAccessFlagsProtReadWrite};
  cudaMemPoolSetAccess(pool, &access, 1);
  cudaSetDevice(1);
  touch<<<1, 32>>>(pooled);

  if (argc > 1)
    cudaDeviceEnablePeerAccess(0, 0);
  touch<<<1, 32>>>(first);

  {
    std::optional<Guard> guard;
    guard.emplace(0);
  }
  touch<<<1, 32>>>(second);
}
