// RUN: %check(uncoalesced-access)

struct Particle { float x, y, z, vx, vy, vz, mass, charge; };

__global__ void stride(float *out, const float *in) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * 8];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access reading 'in': 32 sectors a request where 4 would do (8x){{.*}}]
  // CHECK: note: neighbouring lanes are 32 bytes (8 elements) apart
}

__global__ void swappedAxes(float *out, int n) {
  out[threadIdx.x * n + threadIdx.y] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access writing 'out'{{.*}}]
  // CHECK: note: {{.*}}threadIdx.x picks the row
  // CHECK: note: launched here with block (32, 8)
}

__global__ void oneField(const Particle *all, float *out) {
  out[threadIdx.x] = all[threadIdx.x].mass;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access reading 'all'{{.*}}]
  // CHECK: note: each lane uses 'mass' of its own 'Particle', 32 bytes from the next
}

__global__ void rowPerThread(const float *matrix, float *sums, int columns) {
  const float *row = matrix + threadIdx.x * columns;
  float sum = 0;
  for (int c = 0; c < columns; ++c)
    sum += row[c];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access reading 'row': {{.*}} assuming 'columns' is 1024{{.*}}]
    // CHECK: note: {{.*}}each walking its own row
  sums[threadIdx.x] = sum;
}

__global__ void onlyAStride(float *x, int incx) {
  x[threadIdx.x * incx] = 1;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access writing 'x': {{.*}} unless 'incx' is 1{{.*}}]
}

__global__ void wholeRecord(const float *xyz, float *out) {
  int i = 3 * threadIdx.x;
  float x = xyz[i];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access reading 'xyz'{{.*}}]
  // CHECK: note: {{.*}}
  // CHECK: note: the warp uses the rest of each sector at once
  float y = xyz[i + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access{{.*}}]
  float z = xyz[i + 2];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access{{.*}}]
  out[threadIdx.x] = x + y + z;
}

__global__ void minorShare(float *out, const float *in) {
  float sum = 0;
  for (int k = 0; k < 1000; ++k)
    sum += in[k * 256 + threadIdx.x];
  out[threadIdx.x * 32] = sum;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access writing 'out'{{.*}}]
}

__global__ void dataDecides(float *out, const float *in) {
  if (in[threadIdx.x] > 0)
    out[threadIdx.x * 32] = 1;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access writing 'out': {{.*}} if most lanes get here{{.*}}]
}

__device__ float fetch(const float *from, int index) { return from[index]; }

__global__ void throughHelper(float *out, const float *in) {
  out[threadIdx.x] = fetch(in, threadIdx.x * 64);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access reading 'in'{{.*}}]
  // CHECK: note: {{.*}}
  // CHECK: note: the access itself is here
}

__global__ void behindFlag(float *out, bool transposed) {
  if (transposed)
    out[threadIdx.x * 64] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access writing 'out'{{.*}}]
  else
    out[threadIdx.x] = 0;
}

__global__ void lateInLoop(float *out) {
  for (int k = 0; k < 20; ++k)
    if (k == 11)
      out[threadIdx.x * 64] = 0;
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access writing 'out'{{.*}}]
}

template <class T> __global__ void oncePerLine(T *out) {
  out[threadIdx.x * 16] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access writing 'out'{{.*}}]
}

__global__ void product(const float *a, const float *b, float *c, int n) {
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 8 warps of each block read the same elements of 'b'{{.*}}]
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[threadIdx.y * n + k] * b[k * n + threadIdx.x];
  c[threadIdx.y * n + threadIdx.x] = sum;
}

void run(float *a, float *b, double *d) {
  swappedAxes<<<1, dim3(32, 8)>>>(a, 512);
  oncePerLine<<<1, 64>>>(a);
  oncePerLine<<<1, 64>>>(d);
  product<<<1, dim3(32, 8)>>>(a, b, a, 512);
}
