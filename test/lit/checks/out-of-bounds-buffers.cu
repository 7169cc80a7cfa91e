// Buffers that a helper makes, that are made on first use, or that have slices.
// RUN: %check(out-of-bounds)

static float *make(int items) {
  float *made;
  cudaMalloc(&made, items * sizeof(float));
  return made;
}

__global__ void clearFields(float *x, int n, int fields) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    x[(fields - 1) * n + i] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with {{.*}} writes element{{.*}}]
}
// That 'fields' sizes another buffer shows that it is more than 1.
void forgetsFactor(int n, int fields, int other) {
  make(other), make(other + 1), make(fields * n);
  clearFields<<<(n + 255) / 256, 256>>>(make(n), n, fields);
}

__global__ void clearPairs(float *x, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    x[n + i] = 0;
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: with 'n' = 1024, {{.*}} writes element{{.*}}]
}
extern float *scratch;
extern bool hasScratch;
void onFirstUse(int n) {
  if (!hasScratch)
    cudaMalloc(&scratch, n * sizeof(float));
  hasScratch = true;
  clearPairs<<<(n + 255) / 256, 256>>>(scratch, n);
}

void volumes(float *host) {
  cudaPitchedPtr narrow, right;
  cudaExtent bytes = make_cudaExtent(256 * sizeof(float), 16, 16);
  cudaMalloc3D(&narrow, make_cudaExtent(256, 16, 16));
  cudaMalloc3D(&right, bytes);
  cudaMemset3D(right, 0, bytes);
  float small[256 * 16 * 8];
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = right;
  copy.dstPtr = make_cudaPitchedPtr(host, bytes.width, 256, 16);
  copy.extent = bytes;
  copy.kind = cudaMemcpyDeviceToHost;
  cudaMemcpy3D(&copy);
  copy.srcPtr.pitch = bytes.width;
  copy.dstPtr.ptr = small;
  cudaMemcpy3D(&copy);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemcpy3D' writes up to byte 262,144 of 'small'{{.*}}]
  narrow.pitch = 512;
  cudaMemset3D(narrow, 0, bytes);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'cudaMemset3D' fails: rows of 1,024 bytes{{.*}}]
}
