// Loops whose iterations are not free to go to other lanes.
// RUN: %declines
// CHECK-COUNT-7: warning: uncoalesced
constexpr int N = 2048;
#define ROW int i = blockIdx.x * blockDim.x + threadIdx.x
__device__ float next();

__global__ void carried(float *out, const float *a) {
  ROW;
  float last = 0;
  for (int j = 0; j < N; ++j)
    last = last / 2 + a[i * N + j];
  out[i] = last;
}

__global__ void readsItsSum(float *out, const float *a) {
  ROW;
  float sum = 0;
  for (int j = 0; j < N; ++j)
    sum += a[i * N + j] * sum;
  out[i] = sum;
}

__global__ void counterLivesOn(float *out, const float *a) {
  ROW;
  float sum = 0;
  int j;
  for (j = 0; j < N; ++j)
    sum += a[i * N + j];
  out[i] = sum / j;
}

__global__ void calls(float *out, const float *a) {
  ROW;
  float sum = 0;
  for (int j = 0; j < N; ++j)
    sum += a[i * N + j] * next();
  out[i] = sum;
}

__global__ void cutsEachTerm(int *out, const float *a) {
  ROW;
  int sum = 0;
  for (int j = 0; j < N; ++j)
    sum += a[i * N + j];
  out[i] = sum;
}

__global__ void differsByBuild(float *out, const float *a) {
  ROW;
  float sum = 0;
  for (int j = 0; j < N; ++j) {
    sum += a[i * N + j];
#ifdef CLAMPED
    sum = fminf(sum, 1);
#endif
  }
  out[i] = sum;
}

__global__ void inPlace(float *out, const float *a) {
  ROW;
  for (int j = 0; j < N; ++j)
    out[i * N + j] = a[j];
}
void run(float *a) { inPlace<<<1024, 256>>>(a + 1, a); }
