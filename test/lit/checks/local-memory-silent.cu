// RUN: %check(local-memory)
// CHECK: 5 kernels analysed

__global__ void unrolled(float *x, int n) {
  float sums[4][4] = {};
  for (int k = 0; k < n; ++k)
    for (int i = 0; i < 16; ++i)
      sums[i / 4][i % 4] += x[k + i];
  x[threadIdx.x] = sums[0][0] + sums[3][3];
}

__device__ float pick(const float *values, int index) { return values[index]; }

__global__ void constantArgument(float *x) {
  float pair[8] = {x[0], x[1]};
  x[threadIdx.x] = pick(pair, 1);
}

__global__ void guardedUnroll(float *x, int n) {
  float window[8];
  for (int k = 0; k < 8; ++k)
    if (k < n)
      window[k] = x[k];
  x[threadIdx.x] = window[0];
}

// ptxas picks among so few with predicates.
__global__ void tiny(float *x) {
  float corners[4] = {x[0], x[1], x[2], x[3]};
  x[threadIdx.x] = corners[threadIdx.x % 4];
}

__device__ void byOctant(const int3 *points, int *out, int n) {
  int nearest[32] = {};
  for (int j = 0; j < n; ++j) {
    int3 p = points[j * 256 + threadIdx.x];
    int right = p.x > 0, octant = right * 16 + (p.y > 0) * 8 + (p.z > 0) * 4;
    for (int k = 0; k < 4; ++k)
      nearest[octant + k] += j;
  }
  for (int k = 0; k < 32; ++k)
    out[k * 256 + threadIdx.x] = nearest[k];
}
__global__ void octants(const int3 *points, int *out, int n) { byOctant(points, out, n); }
