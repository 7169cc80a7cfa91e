// RUN: %check(bank-conflict)

__global__ void column(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = 1;
  __syncthreads();
  *out = tile[threadIdx.x][threadIdx.y];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 32-way bank conflict reading 'tile'{{.*}}]
  // CHECK: note: lanes 0-31 are 128 bytes apart, all in bank 0: 32 passes where 1 would do
  // CHECK: note: rows of 33 remove the conflict and add 128 bytes
}

__global__ void halves(short *out) {
  __shared__ short tile[32][64];
  *out = tile[threadIdx.x][threadIdx.y];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 32-way bank conflict{{.*}}]
  // CHECK: note: rows of 66 remove the conflict
}

__global__ void noRoomToPad(float *out) {
  __shared__ float tile[384][32];
  *out = tile[threadIdx.x][threadIdx.y];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 32-way bank conflict{{.*}}]
  // CHECK: note: with rows of 32 elements, using column `c ^ (r % 32)` of row `r`
}

__global__ void flat(float *out) {
  extern __shared__ float words[];
  words[threadIdx.x * 8] = 0;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 8-way bank conflict writing 'words'{{.*}}]
  // CHECK: note: a gap of 1 after every 32 elements
}

__global__ void doubles(double *out) {
  __shared__ double wide[512];
  *out = wide[threadIdx.x * 2];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 2-way bank conflict reading 'wide'{{.*}}]
}

__global__ void unknownPitch(float *out, int pitch) {
  extern __shared__ float words[];
  *out = words[threadIdx.x * pitch + threadIdx.y];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 32-way bank conflict {{.*}} unless 'pitch' is odd{{.*}}]
}

__global__ void groups(float *out, int size) {
  __shared__ float words[512];
  *out = words[2 * threadIdx.x - (threadIdx.x & (size - 1))];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: note: 2-way bank conflict {{.*}} if 'size' is as small as 8{{.*}}]
}

struct Dynamic {
  __device__ operator float *() {
    extern __shared__ int raw[];
    return (float *)raw;
  }
};

__global__ void behindConversion(float *out) {
  float *data = Dynamic();
  atomicAdd(&data[threadIdx.x * 4], 1.f);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 4-way bank conflict updating 'data'{{.*}}]
}

__global__ void matrixRows(unsigned *out) {
  __shared__ short tile[32][64];
  unsigned address = __cvta_generic_to_shared(&tile[threadIdx.x % 32][0]), a, b, c, d;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(address));
               // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 8-way bank conflict reading{{.*}}]
  *out = a + b + c + d;
}

void run(float *out) { column<<<1, dim3(32, 32)>>>(out); }
