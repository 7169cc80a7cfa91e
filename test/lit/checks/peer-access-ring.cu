// RUN: %check(peer-access)

__global__ void halo(float *own, const float *next) { own[threadIdx.x] += next[threadIdx.x]; }

int main() {
  int count;
  cudaGetDeviceCount(&count);
  if (count > 8)
    count = 8;
  float *parts[8];
  for (int d = 0; d < count; ++d) {
    cudaSetDevice(d);
    cudaMalloc(&parts[d], 4096);
  }
  for (int d = 0; d < count; ++d) {
    cudaSetDevice(d);
    halo<<<1, 256>>>(parts[d], parts[(d + 1) % count]);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'halo' runs on device 0 and uses 'parts' of device 1{{.*}}]
    // Selecting the other device would only move the fault.
    // CHECK: note: copy it over with cudaMemcpyPeer, or give device 0 access
    cudaDeviceEnablePeerAccess((d + 1) % count, 0);
    halo<<<1, 256>>>(parts[d], parts[(d + 1) % count]);
  }
}
