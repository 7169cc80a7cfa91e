// RUN: %check(wrong-memory-space)
// CHECK: kernels analysed
#include <utility>

__global__ void touch(float *x) { x[threadIdx.x] = 0; }
__global__ void optional(float *x, bool used) { if (used) x[threadIdx.x] = 0; }
__managed__ float shared[32];

struct Owner {
  float *data = nullptr;
  Owner() { cudaMalloc(&data, 128); }
  Owner(Owner &&other) : data(std::exchange(other.data, nullptr)) {}
  ~Owner() { cudaFree(data); }
};

static Owner make() { Owner made; return made; }

int main(int argc, char **) {
  float stack[32], *pinned, *either, *registered = (float *)malloc(128);
  cudaMallocHost(&pinned, 128);
  touch<<<1, 32>>>(pinned);
  cudaHostRegister(registered, 128, 0);
  touch<<<1, 32>>>(registered);
  cudaHostUnregister(registered);
  free(registered);
  optional<<<1, 32>>>(stack, false);
  touch<<<1, 32>>>(shared);
  shared[0] = 1;

  if (argc > 1) cudaMallocHost(&either, 128); else either = (float *)malloc(128);
  either[0] = 1;
  if (argc > 1) cudaFreeHost(either); else free(either);

  Owner first = make(), second = std::move(first);
  touch<<<1, 32>>>(second.data);
  for (int round = 0; round < 100; ++round) {
    float *scratch;
    cudaMalloc(&scratch, 128);
    touch<<<1, 32>>>(scratch);
    cudaFree(scratch);
  }
  if (argc > 2) cudaFreeHost(pinned);
  if (argc <= 2) pinned[0] = 1;
}

__global__ void withBias(float *out, const float *bias, const int *useBias) {
  out[threadIdx.x] = *useBias ? bias[threadIdx.x] : 0;
}
void biasSwitchedOff(float *out, const int *useBias) {
  float *bias;
  cudaMalloc(&bias, 128);
  cudaFree(bias);
  withBias<<<1, 32>>>(out, bias, useBias);
}
