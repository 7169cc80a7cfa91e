// RUN: %check(out-of-bounds)
// CHECK: 6 kernels analysed
#include <typeinfo>

__global__ void guarded(float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = 0;
}

__global__ void neverLaunched(float *out) {
  __shared__ float line[64];
  *out = line[threadIdx.x];
}

__global__ void unknownOffset(float *x, int offset) { x[offset + threadIdx.x] = 0; }

__global__ void dataBound(float *x, const int *lengths) {
  for (int i = 0; i < lengths[threadIdx.x]; ++i)
    x[995 + i * 10] = 0;
}

__global__ void sentinel(const float *x, float *out) {
  int i = 0;
  while (x[i] != 0)
    ++i;
  *out = i;
}

__global__ void wrapping(float *x) {
  for (int k = 0, slot = 0; k < 5000; ++k) {
    x[slot] = 0;
    if (++slot == 1000)
      slot = 0;
  }
}

int main(int, char **argv) {
  float *x;
  cudaMalloc(&x, 1000 * sizeof(float));
  guarded<<<4, 256>>>(x, 1000);
  guarded<<<8, 256>>>(x, atoi(argv[1]));
  unknownOffset<<<1, 32>>>(x, atoi(argv[2]));
  dataBound<<<1, 32>>>(x, (int *)x);
  sentinel<<<1, 1>>>(x + 990, x);
  wrapping<<<1, 1>>>(x);
  cudaMemset(x, 0, 4000);
  cudaMemset(x, 0, atoi(argv[3]) * 8);
}

template <class Real> void chosenByType(const double *host) {
  void *x;
  cudaMalloc(&x, 100 * sizeof(Real));
  if (typeid(Real) == typeid(double))
    cudaMemcpy(x, host, 100 * sizeof(double), cudaMemcpyHostToDevice);
}
template void chosenByType<float>(const double *);
