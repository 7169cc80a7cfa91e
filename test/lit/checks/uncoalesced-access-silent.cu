// RUN: %check(uncoalesced-access)
// CHECK: 14 kernels analysed

__global__ void unitStride(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 0; }
__global__ void offsetByOne(float *x) { x[threadIdx.x + 1] = 0; }
__global__ void reversed(float *x) { x[255 - threadIdx.x] = 0; }
__global__ void permuted(float *x) { x[threadIdx.x ^ 21] = 0; }
__global__ void broadcast(float *x, const float *y) { x[threadIdx.x] = y[blockIdx.x * 999]; }
__global__ void wide(float *x) { reinterpret_cast<float4 *>(x)[threadIdx.x] = make_float4(0, 0, 0, 0); }
__global__ void gather(float *x, const float *y, const int *index) { x[threadIdx.x] = y[index[threadIdx.x]]; }

__global__ void oneLane(float *x) {
  if (threadIdx.x % 32 == 0)
    x[threadIdx.x * 100] = 0;
}

__global__ void gridStride(float *x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    x[i] = 0;
}

__global__ void bumpedBytes(char *base, size_t pitch) {
  base += blockIdx.y * pitch;
  base += threadIdx.x * sizeof(float);
  *(float *)base = 0;
}

__global__ void knownStride(float *x, int incx) { x[threadIdx.x * incx] = 0; }

// One thread wide, so a warp runs along y.
__global__ void tallBlock(float *x) { x[threadIdx.x * 4096 + threadIdx.y] = 0; }

// A quotient of two unknown sizes is not taken to be 1.
__global__ void heads(float *x, int channels, int count, int pitch) {
  int width = channels / count;
  x[threadIdx.x / width * pitch + threadIdx.x % width + threadIdx.y] = 0;
}

__global__ void givenWidth(float *x, int width) {
  x[threadIdx.x / width * 4096 + threadIdx.x % width] = 0;
}

void split(float *x, int channels, int count) { givenWidth<<<1, 256>>>(x, channels / count); }

void run(float *x) {
  knownStride<<<1, 64>>>(x, 1);
  tallBlock<<<1, dim3(1, 128)>>>(x);
}
