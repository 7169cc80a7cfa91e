// Another thread refills h, signalled by a volatile flag and a fence.
// silent: redundant-transfer
#include <cstdio>
#include <pthread.h>
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void acc(float *y, const float *x) { int i = blockIdx.x * blockDim.x + threadIdx.x; y[i] += x[i]; }
static float h[N]; static volatile int turn;
static void *producer(void *) { for (int t = 0; t < 10; ++t) { while (turn != 0) {} for (int i = 0; i < N; ++i) h[i] = t; __sync_synchronize(); turn = 1; } return 0; }
int main() { float *d, *y; cudaMalloc(&d, B); cudaMalloc(&y, B); pthread_t p; pthread_create(&p, 0, producer, 0);
  for (int t = 0; t < 10; ++t) { while (turn != 1) {} __sync_synchronize(); cudaMemcpy(d, h, B, cudaMemcpyHostToDevice); turn = 0; acc<<<N / 256, 256>>>(y, d); }
  pthread_join(p, 0); cudaMemcpy(h, y, B, cudaMemcpyDeviceToHost); printf("%f", h[0]); }
