// RUN: echo 'device-memory: 1 GiB' > %t.yaml
// RUN: %check(launch-limits --config=%t.yaml)

__constant__ float small[1000];
__constant__ float large[16000];
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this file has 68,000 bytes of constant memory, and 65,536 bytes are allowed; 'large' takes 64,000 bytes{{.*}}]

__global__ void plain() {}
__global__ void __launch_bounds__(128) bounded() {}

int main() {
  plain<<<1, dim3(64, 32)>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: launch of 'plain' fails: block (64, 32) has 2,048 threads, and no GPU allows over 1,024{{.*}}]
  plain<<<1, dim3(1, 1, 128)>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} no GPU allows over 64 along z{{.*}}]
  bounded<<<1, 256>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} its __launch_bounds__ allow 128{{.*}}]
  plain<<<dim3(1, 65536), 32>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} its grid has 65,536 blocks along y, and no GPU allows over 65,535{{.*}}]
  void *first, *second;
  cudaMalloc(&first, 768 << 20);
  cudaMalloc(&second, 768 << 20);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: allocating 768 MiB brings device memory to 1.5 GiB, over the budget of 1 GiB{{.*}}]
}

__global__ void __cluster_dims__(2, 1, 1) inPairs() {}
__global__ void __block_size__((64, 1, 1), (2, 1, 1)) countsClusters() {}
void clusters() {
  inPairs<<<4, 32>>>();
  countsClusters<<<3>>>();
  inPairs<<<3, 32>>>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} 3 blocks along x, which is no multiple of its cluster's 2{{.*}}]
}
