// A profiler flags all of these, but none costs time worth a warning.
// RUN: cudamem-lint --all %s | FileCheck %s --implicit-check-not=warning:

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
