// Code that runs with no call in sight may select a device or grant access.
//
// RUN: cudamem-lint --checks=-uninitialised-memory --all %s | grep '^no findings'
// RUN: cudamem-lint --checks=-uninitialised-memory %s -- -DSHARED_DELETER | grep '^no findings'
// RUN: cudamem-lint --checks=-uninitialised-memory %s -- -DSHARED_GUARD | grep '^no findings'
// RUN: cudamem-lint --checks=-uninitialised-memory %s -- -DDEFERRED | grep '^no findings'
// RUN: not cudamem-lint --checks=-uninitialised-memory %s -- -DFORGETS | grep '^1 error'
#include <future>
#include <memory>

__global__ void touch(float *x) { x[threadIdx.x] += 1; }

static void restore(int *device) { cudaSetDevice(*device); }
struct Restore { void operator()(int *device) const { restore(device); } };
struct Guard { ~Guard() { cudaSetDevice(0); } };
__attribute__((constructor)) static void connect() { cudaDeviceEnablePeerAccess(2, 0); }

int main() {
  float *own, *far;
  int home = 0;
  cudaMalloc(&own, 128);
  {
    std::unique_ptr<int, Restore> guard(&home);
    cudaSetDevice(2);
    cudaMalloc(&far, 128);
  }
  touch<<<1, 32>>>(own);
  touch<<<1, 32>>>(far);
  {
    __attribute__((cleanup(restore))) int before = 0;
    cudaSetDevice(1);
  }
  touch<<<1, 32>>>(own);
  {
    cudaSetDevice(1);
#if defined(SHARED_DELETER)
    std::shared_ptr<int> guard(&home, restore);
#elif defined(SHARED_GUARD)
    auto guard = std::make_shared<Guard>();
#elif defined(DEFERRED)
    float *near;
    cudaMalloc(&near, 128);
    std::async(std::launch::deferred, [near] { touch<<<1, 32>>>(near); }).get();
    cudaSetDevice(0);
#elif !defined(FORGETS)
    Guard guard;
#endif
  }
  touch<<<1, 32>>>(own);
}
