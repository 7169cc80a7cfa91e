__global__ void stage(float *out) {
  extern __shared__ float buffer[];
  buffer[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = buffer[255 - threadIdx.x];
}

int main() {
  float *out;
  cudaMalloc(&out, 1024);
  stage<<<1, 256, 64 * 1024>>>(out);
  cudaFree(out);
}
