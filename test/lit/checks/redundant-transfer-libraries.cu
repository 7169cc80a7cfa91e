// Calls that cannot reach a buffer leave its proof alone.
//
// RUN: %check(redundant-transfer)
constexpr int N = 4096, Bytes = N * sizeof(float);
extern "C" int MPI_Allreduce(const void *, void *, int, int, int, int);
extern "C" int MPI_Irecv(void *, int, int, int, int, int, int *);
extern "C" int MPI_Wait(int *, void *);
extern "C" int H5Dwrite(long, long, long, long, long, const void *);

__global__ void step(float *state, const float *weights) { state[threadIdx.x] += weights[threadIdx.x]; }

float weights[N], reduced[N], received[N], *state, *onDevice[3];

int main(int steps, char **) {
  cudaMalloc(&state, Bytes);
  for (float *&each : onDevice) cudaMalloc(&each, Bytes);
  for (int t = 0; t < steps; ++t) {
    cudaMemcpy(onDevice[0], weights, Bytes, cudaMemcpyHostToDevice);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: upload of 'weights' (16,384 bytes) sends the same data again{{.*}}]
    cudaMemcpy(onDevice[1], reduced, Bytes, cudaMemcpyHostToDevice);
    step<<<1, 256>>>(state, onDevice[0]);
    step<<<1, 256>>>(state, onDevice[1]);
    MPI_Allreduce(weights, reduced, N, 0, 0, 0);
    H5Dwrite(0, 0, 0, 0, 0, weights);
  }
  int request;
  MPI_Irecv(received, N, 0, 0, 0, 0, &request);
  for (int t = 0; t < steps; ++t) {
    cudaMemcpy(onDevice[2], received, Bytes, cudaMemcpyHostToDevice);
    step<<<1, 256>>>(state, onDevice[2]);
    MPI_Wait(&request, nullptr);
  }
}
