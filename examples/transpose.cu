// Three ways to transpose a matrix. The first two waste memory traffic.
#include <cstdio>

constexpr int Tile = 32;

__global__ void naive(float *out, const float *in, int n) {
  int x = blockIdx.x * Tile + threadIdx.x;
  int y = blockIdx.y * Tile + threadIdx.y;
  out[x * n + y] = in[y * n + x];
}

__global__ void tiled(float *out, const float *in, int n) {
  __shared__ float tile[Tile][Tile];
  int x = blockIdx.x * Tile, y = blockIdx.y * Tile;
  tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * n + x + threadIdx.x];
  __syncthreads();
  out[(x + threadIdx.y) * n + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void padded(float *out, const float *in, int n) {
  __shared__ float tile[Tile][Tile + 1];
  int x = blockIdx.x * Tile, y = blockIdx.y * Tile;
  tile[threadIdx.y][threadIdx.x] = in[(y + threadIdx.y) * n + x + threadIdx.x];
  __syncthreads();
  out[(x + threadIdx.y) * n + y + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

int main() {
  const int n = 2048;
  const size_t bytes = sizeof(float) * n * n;
  float *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemset(in, 0, bytes);

  dim3 grid(n / Tile, n / Tile), block(Tile, Tile);
  naive<<<grid, block>>>(out, in, n);
  tiled<<<grid, block>>>(out, in, n);
  padded<<<grid, block>>>(out, in, n);

  cudaError_t status = cudaDeviceSynchronize();
  std::puts(cudaGetErrorString(status));
  cudaFree(in);
  cudaFree(out);
  return status != cudaSuccess;
}
