// Loops whose iterations are not free to go to other lanes.
// RUN: %declines
// CHECK-COUNT-8: warning: uncoalesced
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

// So few warps could not hide their waits.
__global__ void fewRows(float *out, const float *a) {
  ROW;
  float sum = 0;
  for (int j = 0; j < N; ++j)
    sum += a[i * N + j];
  out[i] = sum;
}

void run(float *out, int *counts, float *a) {
  carried<<<1024, 256>>>(out, a);
  readsItsSum<<<1024, 256>>>(out, a);
  counterLivesOn<<<1024, 256>>>(out, a);
  calls<<<1024, 256>>>(out, a);
  cutsEachTerm<<<1024, 256>>>(counts, a);
  differsByBuild<<<1024, 256>>>(out, a);
  inPlace<<<1024, 256>>>(a + 1, a);
  fewRows<<<32, 128>>>(out, a);
}
