__global__ void turn(float *out, const float *in) {
  __shared__ float tile[32][32];
  int i = threadIdx.y * 32 + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x][threadIdx.y];
}

void run(float *out, const float *in) { turn<<<1, dim3(32, 32)>>>(out, in); }
