// A profiler flags all of these, but none costs time worth a warning.
// RUN: cudamem-lint --by-place --all %s | FileCheck %s --implicit-check-not=warning:

__global__ void hashed(float *x) {
  x[(threadIdx.x * threadIdx.x * 2654435761u) >> 12] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access writing 'x'{{.*}}]
}

__global__ void computeBound(float *x) {
  float v = x[threadIdx.x * 8];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access reading 'x'{{.*}}]
  for (int k = 0; k < 100000; ++k)
    v = v * v + 1;
  x[threadIdx.x] = v;
}

__global__ void pixels(float *rgba) {
  float *pixel = rgba + 4 * threadIdx.x;
  float red = pixel[0];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access reading 'pixel'{{.*}}]
  pixel[0] = pixel[1] = pixel[2] = pixel[3] = red;
}

__global__ void mild(float *out, const float *in) {
  __shared__ float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 1024 + threadIdx.x];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 2-way bank conflict writing 'tile'{{.*}}]
  __syncthreads();
  out[threadIdx.y * 1024 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

void run(float *x) { mild<<<1, dim3(16, 16)>>>(x, x); }

__global__ void shortRows(float *out, const float *weights, int pitch) {
  float sum = 0;
  for (int j = 0; j < 4; ++j)
    sum += weights[threadIdx.x * pitch + j];
  // CHECK: :[[@LINE-1]]:{{.*}} note: {{.*}} unless 'pitch' is small
  out[threadIdx.x] = sum;
}

// The host works out a magic number, and the kernel divides with it.
__global__ void fastDivision(float *x, unsigned magic, unsigned shift, unsigned n) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned row = (__umulhi(i, magic) + i) >> shift;
  x[row * n * 2 + (i - row * n)] = 0;
}

void divide(float *x, unsigned n) {
  unsigned shift = 0;
  while (shift < 32 && 1u << shift < n)
    ++shift;
  fastDivision<<<64, 256>>>(x, (1ull << 32) * ((1ull << shift) - n) / n + 1, shift, n);
}

struct Packed { float scale; int words[8]; };

// Two lanes share each record, and between them read all of it.
__global__ void sharedRecords(float *out, const Packed *records) {
  const Packed &own = records[threadIdx.x / 2];
  int sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += own.words[threadIdx.x % 2 * 4 + k];
  out[threadIdx.x] = sum * own.scale;
  // CHECK: :[[@LINE-1]]:{{.*}} note: uncoalesced access reading 'own'
}
