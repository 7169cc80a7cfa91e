// RUN: %check(divergent-constant)

__constant__ float weights[1024];

__global__ void perLane(float *x) {
  x[threadIdx.x] *= weights[threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: a warp reads 32 different addresses of 'weights'{{.*}}]
}

__global__ void inLoop(float *x) {
  for (int k = 0; k < 100; ++k)
    x[threadIdx.x] += weights[k * 8 + threadIdx.x % 8];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: a warp reads 8 different addresses{{.*}}]
}

__global__ void few(float *x) {
  x[threadIdx.x] *= weights[threadIdx.x % 4];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: a warp reads 4 different addresses{{.*}}]
}

__global__ void staged(float *x) {
  __shared__ float copy[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) copy[i] = weights[i];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: a warp reads 32 different addresses{{.*}}]
  __syncthreads();
  x[threadIdx.x] = copy[threadIdx.x * 5 % 1024];
}

__constant__ float masses[4];

__global__ void lookUp(float *x, const int *keys) {
  x[threadIdx.x] = weights[keys[threadIdx.x]];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: a warp reads {{3[0-2]}} different addresses{{.*}}, if the loaded indices are scattered [{{.*}}]
  x[threadIdx.x] *= masses[keys[threadIdx.x]];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: a warp reads 4 different addresses{{.*}}]
}
