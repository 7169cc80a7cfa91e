// RUN: %check(managed-thrashing)
// CHECK: 1 kernel analysed

__global__ void relax(float *x) { x[threadIdx.x] *= 0.5f; }

static float *managed() {
  float *p;
  cudaMallocManaged(&p, 1 << 20);
  return p;
}

float onlyAtTheEnds() {
  float *field = managed();
  field[0] = 1;
  for (int step = 0; step < 100; ++step)
    relax<<<1, 256>>>(field);
  return field[0];
}

void prefetched() {
  float *field = managed();
  for (int step = 0; step < 100; ++step) {
    field[0] = 1;
    cudaMemPrefetchAsync(field, 1 << 20, 0);
    relax<<<1, 256>>>(field);
  }
}

void newEachTime() {
  for (int step = 0; step < 100; ++step) {
    float *field = managed();
    field[0] = 1;
    relax<<<1, 256>>>(field);
    cudaDeviceSynchronize();
    field[0] += 1;
    cudaFree(field);
  }
}
