// RUN: echo 'device-memory: 1 GiB' > %t.yaml
// RUN: %check(launch-limits --config=%t.yaml)
// CHECK: 2 kernels analysed

__constant__ float table[16384];
constexpr float notInConstantMemory[20000] = {};

__global__ void plain() {}
__global__ void __launch_bounds__(128) bounded() {}

int main(int, char **argv) {
  plain<<<1, dim3(32, 32)>>>();
  plain<<<atoi(argv[1]), 32>>>();
  plain<<<dim3(1 << 30, 65535, 65535), 32>>>();
  bounded<<<1, 128>>>();
  void *first, *second, *third;
  cudaMalloc(&first, 768 << 20);
  cudaFree(first);
  cudaMalloc(&second, 768 << 20);
  cudaSetDevice(1);
  cudaMalloc(&third, 768 << 20);
}
