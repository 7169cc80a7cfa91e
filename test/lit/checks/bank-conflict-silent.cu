// RUN: %check(bank-conflict)
// CHECK: 9 kernels analysed

__global__ void padded(float *out) {
  __shared__ float tile[32][33];
  *out = tile[threadIdx.x][threadIdx.y];
}

__global__ void swizzled(float *out) {
  __shared__ float tile[32][32];
  *out = tile[threadIdx.x][threadIdx.y ^ threadIdx.x];
}

__global__ void skewed(float *out) {
  __shared__ float tile[32][32];
  *out = tile[threadIdx.x][(threadIdx.x + threadIdx.y) % 32];
}

__global__ void broadcast(float *out) {
  __shared__ float tile[32][32];
  *out = tile[threadIdx.y][0];
}

__global__ void bytes(char *out) {
  __shared__ char text[256];
  *out = text[threadIdx.x];
}

__global__ void wide(float4 *out) {
  __shared__ float4 vectors[256];
  *out = vectors[threadIdx.x];
}

__global__ void threeWords(float3 *out) {
  __shared__ float3 points[256];
  *out = points[threadIdx.x];
}

// The compiler makes one 16-byte load of these.
__global__ void fused(float *out) {
  __shared__ float words[1024];
  float sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += words[threadIdx.x * 4 + i];
  *out = sum;
}

__global__ void histogram(const unsigned char *data) {
  __shared__ unsigned bins[256];
  atomicAdd(&bins[data[threadIdx.x]], 1);
}
