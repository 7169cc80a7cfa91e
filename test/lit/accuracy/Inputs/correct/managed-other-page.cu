// Host and GPU use different pages.
// silent: managed-thrashing
const int N = 1 << 20;
const size_t B = N * sizeof(float);
__global__ void inc(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
// The host reads only a status word in its own allocation-end page.
int main() { float *m; cudaMallocManaged(&m, B + (2 << 20)); for (int t = 0; t < 100; ++t) { inc<<<N / 256, 256>>>(m); cudaDeviceSynchronize(); m[N + 500000] += 1; } }
