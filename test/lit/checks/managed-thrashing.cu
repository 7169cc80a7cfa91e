// RUN: %check(managed-thrashing)

__global__ void relax(float *x) { x[threadIdx.x] *= 0.5f; }
__managed__ float residual[1];

float inTurn(int n, int steps) {
  float *field, sum = 0;
  cudaMallocManaged(&field, n * sizeof(float));
  for (int step = 0; step < steps; ++step) {
    relax<<<1, 256>>>(field);
    cudaDeviceSynchronize();
    for (int i = 0; i < n; ++i)
      sum += field[i];
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: managed memory 'field' migrates between the host and the GPU in each iteration{{.*}}]
  }
  return sum;
}

void small() {
  for (int step = 0; step < 100; ++step) {
    residual[0] = 1;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: managed memory 'residual' migrates{{.*}}]
    relax<<<1, 1>>>(residual);
    cudaDeviceSynchronize();
  }
}
