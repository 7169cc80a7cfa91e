// The host takes the h branch.
// silent: wrong-memory-space
#include <cstdlib>
#include <nv/target>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void acc(float *y, const float *x) { int i = blockIdx.x * blockDim.x + threadIdx.x; y[i] += x[i]; }
struct Arr { float *h, *d; __host__ __device__ float &operator[](int i) { NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return d[i];), (return h[i];)) } };
int main() { Arr a; a.h = (float *)malloc(B); cudaMalloc(&a.d, B); float *y; cudaMalloc(&y, B);
  for (int t = 0; t < 10; ++t) { for (int i = 0; i < N; ++i) a[i] = t; cudaMemcpy(a.d, a.h, B, cudaMemcpyHostToDevice); acc<<<N / 256, 256>>>(y, a.d); } }
