// RUN: %declines
// CHECK-COUNT-3: warning: uncoalesced
#define PLACE int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y

__global__ void shuffles(float *out) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  out[x * 4096 + y] = __shfl_xor_sync(~0U, y, 1);
}

__global__ void inMacro(float *out) {
  PLACE;
  out[x * 4096 + y] = 0;
}

__global__ void leavesEarly(float *out, const float *in, int n) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  if (x >= n)
    return;
  out[x * 4096 + y] = in[y * 4096 + x];
}

void run(float *out, const float *in) {
  shuffles<<<dim3(128, 128), dim3(32, 32)>>>(out);
  inMacro<<<dim3(128, 128), dim3(32, 32)>>>(out);
  leavesEarly<<<dim3(128, 128), dim3(32, 32)>>>(out, in, 4096);
}
