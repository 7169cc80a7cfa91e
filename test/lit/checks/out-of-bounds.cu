// RUN: %check(out-of-bounds)

__global__ void halo(float *out) {
  __shared__ float line[256];
  out[threadIdx.x] = line[threadIdx.x + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 255 of block 0 reads element 256 of 'line', which has 256{{.*}}]
}

__global__ void dynamic(float *out) {
  extern __shared__ float words[];
  words[threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 64 of block 0 writes element 64 of dynamic shared memory, which has 64{{.*}}]
}

__global__ void unguarded(float *x) {
  x[blockIdx.x * blockDim.x + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 232 of block 3 writes element 1,000 of 'x', which has 1,000{{.*}}]
}

__global__ void oneTooMany(float *x, int n) {
  for (int i = 0; i <= n; ++i)
    x[i] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}} element 1,000 of 'x'{{.*}}]
}

__global__ void before(float *x) {
  int i = threadIdx.x;
  x[i] = x[i - 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 0 of block 0 reads element -1 of 'x'{{.*}}]
}

int main() {
  float *x, *small, host[1000];
  cudaMalloc(&x, 1000 * sizeof(float));
  cudaMalloc(&small, 1000);
  halo<<<1, 256>>>(x);
  dynamic<<<1, 256, 256>>>(x);
  unguarded<<<4, 256>>>(x);
  oneTooMany<<<1, 1>>>(x, 1000);
  before<<<1, 32>>>(x);
  cudaMemcpy(small, host, sizeof host, cudaMemcpyHostToDevice);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemcpy' writes up to byte 4,000 of 'small', which has 1,000 bytes{{.*}}]
  // CHECK: note: allocated here; is a sizeof missing
  cudaMemset(x + 1, 0, 4000);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemset' writes up to byte 4,004{{.*}}]
}

__global__ void clearQuads(float4 *quads) {
  quads[threadIdx.x] = float4();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: thread 31 of block 0 writes bytes 496 to 511 of 'quads', which has 504 bytes{{.*}}]
}

void shortTail() {
  float4 *quads;
  cudaMalloc(&quads, 126 * sizeof(float));
  clearQuads<<<1, 32>>>(quads);
}
