// What experts do on purpose.
// RUN: cudamem-lint --all --checks=data-race,missing-barrier %s | FileCheck %s
// CHECK: {{^}}no findings; 11 kernels analysed
#include <cooperative_groups.h>

__global__ void raiseFlag(const float *x, int *found, int n) {
  if (x[blockIdx.x * blockDim.x + threadIdx.x] < 0)
    *found = 1;
  found[1] = n;
}

__global__ void atomics(const int *x, int *lowest) {
  if (x[threadIdx.x] < *lowest)
    atomicMin(lowest, x[threadIdx.x]);
}

__global__ void lastBlock(float *parts, unsigned *done, float *total) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    parts[blockIdx.x] = 1;
    __threadfence();
    isLast = atomicInc(done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast && threadIdx.x == 0)
    *total = parts[0] + parts[1];
}

__global__ void wholeGrid(float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float next = x[i + 1];
  cooperative_groups::this_grid().sync();
  x[i] = next;
}

__global__ void discarded(float *x) {
  __shared__ float line[65];
  line[threadIdx.x] = x[threadIdx.x];
  __syncwarp();
  float next = line[threadIdx.x + 1];
  if (threadIdx.x % 32 != 31)
    x[threadIdx.x] = next;
}

struct Body {
  float place, force;
};
__global__ void otherField(Body *bodies) {
  Body first = bodies[0];
  bodies[threadIdx.x].force = first.place;
}

__global__ void neighbouringBytes(char *x) { x[blockIdx.x * blockDim.x + threadIdx.x] += threadIdx.x; }

__global__ void sameSum(float *x, float *sums) {
  float sum = x[threadIdx.x];
  for (int step = 16; step; step /= 2)
    sum += __shfl_xor_sync(~0U, sum, step);
  sums[threadIdx.x / 32] = sum;
}

__global__ void batched(float *x, int stride, int columns) { x[blockIdx.y * stride + blockIdx.x * columns + threadIdx.x] += 1; }
__global__ void flat(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
dim3 gridFor(int n);

void run(float *x, float *y, int *flags, int n, int stride) {
  raiseFlag<<<4, 64>>>(x, flags, n);
  atomics<<<4, 64>>>((int *)x, flags);
  lastBlock<<<2, 64>>>(x, (unsigned *)flags, y);
  wholeGrid<<<4, 64>>>(x);
  discarded<<<1, 64>>>(x);
  otherField<<<1, 64>>>((Body *)x);
  neighbouringBytes<<<4, 65>>>((char *)x);
  sameSum<<<1, 64>>>(x, y);
  batched<<<dim3(4, 4), 64>>>(x, stride, n);
  flat<<<gridFor(n), 64>>>(x);
}

// Whoever made the shape made it to fit the kernel.
__global__ void alongX(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] += 1; }
struct Solver { dim3 grid; };
void useStoredShape(Solver &solver, float *x) { alongX<<<solver.grid, 128>>>(x); }
