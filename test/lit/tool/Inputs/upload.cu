__global__ void add(float *sum, const float *table) {
  sum[threadIdx.x] += table[threadIdx.x];
}

int main() {
  const int bytes = 1 << 22;
  float *host = new float[bytes / 4](), *table, *sum;
  cudaMalloc(&table, bytes);
  cudaMalloc(&sum, bytes);
  cudaMemset(sum, 0, bytes);
  for (int step = 0; step < 100; ++step) {
    cudaMemcpy(table, host, bytes, cudaMemcpyHostToDevice);
    add<<<1, 256>>>(sum, table);
  }
  cudaMemcpy(host, sum, bytes, cudaMemcpyDeviceToHost);
  float first = host[0];
  cudaFree(table);
  cudaFree(sum);
  return first != 0;
}
