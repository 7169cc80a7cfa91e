// Arrays that are reached in ways that the edit would miss.
// RUN: %declines
// CHECK-COUNT-4: warning: 32-way
#define FILL for (int row = 0; row < 32; ++row) cells[row * 32 + threadIdx.x] = row; __syncthreads()
#define SUM for (int k = 0; k < 32; ++k) sum += cells[threadIdx.x * 32 + k * 5 % 32]
__device__ void clear(float *cells);

__global__ void passed(float *out, bool isFirst) {
  __shared__ float cells[1024];
  float sum = 0;
  FILL;
  SUM;
  if (isFirst)
    clear(cells);
  out[threadIdx.x] = sum;
}

__global__ void inOtherBuild(float *out) {
  __shared__ float cells[1024];
  float sum = 0;
  FILL;
  SUM;
#ifdef DEBUG
  sum += cells[100];
#endif
  out[threadIdx.x] = sum;
}

__global__ void byAddress(float *out) {
  __shared__ float cells[1024];
  float sum = 0;
  FILL;
  SUM;
  out[threadIdx.x] = sum + (&cells[31])[1];
}

__global__ void launchedElsewhere(float *out);
__global__ void launchedElsewhere(float *out) {
  extern __shared__ float cells[];
  float sum = 0;
  FILL;
  SUM;
  out[threadIdx.x] = sum;
}

void run(float *out) {
  passed<<<65536, 32>>>(out, false);
  inOtherBuild<<<65536, 32>>>(out);
  byAddress<<<65536, 32>>>(out);
  launchedElsewhere<<<65536, 32, 4096>>>(out);
}
