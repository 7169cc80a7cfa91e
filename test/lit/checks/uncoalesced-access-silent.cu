// RUN: %check(uncoalesced-access)
// CHECK: 17 kernels analysed

__global__ void unitStride(float *x) { x[blockIdx.x * 256 + threadIdx.x] = 0; }
__global__ void offsetByOne(float *x) { x[threadIdx.x + 1] = 0; }
__global__ void reversed(float *x) { x[255 - threadIdx.x] = 0; }
__global__ void permuted(float *x) { x[threadIdx.x ^ 21] = 0; }
__global__ void broadcast(float *x, const float *y) { x[threadIdx.x] = y[blockIdx.x * 999]; }
__global__ void wide(float *x) { reinterpret_cast<float4 *>(x)[threadIdx.x] = make_float4(0, 0, 0, 0); }
__global__ void gather(float4 *x, const float4 *y, const int *index) { x[threadIdx.x] = y[index[threadIdx.x]]; }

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

// The loop takes `rest` apart at another pace in each warp.
struct Tensor { int sizes[4], strides[4]; };

__global__ void contiguous(float *out, const float *in, Tensor t) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, rest = i, offset = 0;
  for (int axis = 3; axis >= 0; --axis) {
    offset += rest % t.sizes[axis] * t.strides[axis];
    rest /= t.sizes[axis];
  }
  out[i] = in[offset];
}

void copyTensor(float *out, float *in, int n, int c, int h, int w) {
  contiguous<<<n * c * h * w / 256, 256>>>(out, in, {{n, c, h, w}, {c * h * w, h * w, w, 1}});
}

// Each warp loads its own row's start, so no two need read the same elements.
__global__ void lookUpRows(float *out, const float *table, const int *ids) {
  const float *row = table + ids[threadIdx.y] * 1024;
  for (int d = threadIdx.x; d < 1024; d += 32)
    out[threadIdx.y * 1024 + d] = row[d];
}

__global__ void promisedAligned(float *out, const float *in) {
  float quad[4];
  memcpy(quad, __builtin_assume_aligned(in + 4 * threadIdx.x, 16), sizeof quad);
  out[threadIdx.x] = quad[0] + quad[3];
}

void lookUp(float *out, float *table, int *ids) { lookUpRows<<<1, dim3(32, 8)>>>(out, table, ids); }
