// A finding names the value, the cause and the instantiation that it rests on.
//
// RUN: %check(uncoalesced-access -- --extended-lambda)

__global__ void longRecords(float *out, const float *cells, int n) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  for (int q = 0; q < 32; ++q)
    out[q * n + cell] = cells[cell * 32 + q];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access reading 'cells': 32 sectors a request where 4{{.*}}]
}

__global__ void ownShare(float *values, size_t n) {
  size_t share = n / (gridDim.x * blockDim.x);
  float *mine = values + (blockIdx.x * blockDim.x + threadIdx.x) * share;
  for (size_t i = 0; i < share; ++i)
    mine[i] *= 2;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} assuming 'n' is large {{.*}}]
}

__global__ void gather(float *out, const float *in, long plane, long row, long step, int h, int w) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i / w / h * plane + i / w % h * row + i % w * step];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: {{.*}}, unless 'step' is 1 {{.*}}]
}

__global__ void window(float *out, const float *in) {
  float sum = 0;
  for (int tap = 0; tap < 3; ++tap)
    sum += in[2 * threadIdx.x + tap];
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access reading 'in'{{.*}}]
    // CHECK: note: {{.*}} each using a few neighbouring elements
  out[threadIdx.x] = sum;
}

__global__ void slices(cudaPitchedPtr volume) {
  ((char *)volume.ptr)[threadIdx.x * volume.pitch * volume.ysize] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} assuming 'volume.pitch' is 512{{.*}}]
}

__global__ void shifted(char *out, const char *in) {
  out[threadIdx.x] = in[threadIdx.x + 1];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access reading 'in'{{.*}}]
  // CHECK: note: the lanes are in a row, but it does not start on a sector's boundary
}

__global__ void shortRows(char *out) {
  out[threadIdx.y * 1024 + threadIdx.x] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: uncoalesced access writing 'out': 2 sectors{{.*}}]
  // CHECK: note: the warp covers several short rows
}

struct Wide { float first, rest[31]; };
__constant__ int step;

template <float Wide::*Member> __global__ void byMember(Wide *all) {
  all[threadIdx.x].*Member = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access writing {{.*}} 32 sectors{{.*}}]
}

__global__ void byConstant(float *x) {
  x[threadIdx.x * step] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access writing 'x': 16 sectors a request where 4 would do (4x) {{.*}}]
}

void launchWithSteps(float *x) {
  byMember<&Wide::first><<<1, 32>>>((Wide *)x);
  for (int given : {1, 4}) {
    cudaMemcpyToSymbol(step, &given, sizeof given);
    byConstant<<<1, 32>>>(x);
  }
}

template <class Body> __global__ void each(Body body) { body(threadIdx.x); }

template <int Step> void clear(float *x) {
  each<<<1, 256>>>([=] __device__(int i) { x[i * Step] = 0; });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: uncoalesced access writing 'x'{{.*}}]
  // CHECK: note: 'each<(lambda in clear<32>)>' is launched here
}

void run(double *d, float *f, int n, long *strides, int h, int w) {
  longRecords<<<n / 128, 128>>>((float *)d, f, n);
  ownShare<<<128, 256>>>(f, n);
  gather<<<n / 256, 256>>>(f, f, strides[0], strides[1], strides[2], h, w);
  window<<<1, 128>>>(f, f);
  cudaPitchedPtr volume;
  cudaMalloc3D(&volume, make_cudaExtent(512, 128, 128));
  slices<<<1, 128>>>(volume);
  shortRows<<<1, dim3(16, 16)>>>((char *)f);
  clear<1>(f);
  clear<32>(f);
}

template <class F> __global__ void forEach(F body) { body(blockIdx.x * blockDim.x + threadIdx.x); }
void pack(double *message, int depth) {
  forEach<<<64, 256>>>([=] __device__(int k) {
    for (int j = 0; j < depth; ++j) message[j + k * depth] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: {{.*}}unless 'depth' is small{{.*}}]
  });
}
