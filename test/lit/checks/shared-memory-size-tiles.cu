// RUN: %check(shared-memory-size)

template <int Channels> __global__ void blend(float *out) {
  extern __shared__ float colours[];
  colours[threadIdx.x * Channels] = 0;
}

void wide(float *out, int tile) {
  blend<512><<<64, dim3(tile, tile), tile * tile * 512 * sizeof(float)>>>(out);
  // CHECK: :[[@LINE-1]]:{{.*}} warning: launch of 'blend<512>' fails once 'tile' reaches 5{{.*}}]
}

void middling(float *out, int tile) {
  blend<32><<<64, dim3(tile, tile), tile * tile * 32 * sizeof(float)>>>(out);
  // CHECK: :[[@LINE-1]]:{{.*}} note: launch of 'blend<32>' fails once 'tile' reaches 20{{.*}}]
}

// No block is large enough to fail.
void narrow(float *out, int tile) {
  blend<4><<<64, dim3(tile, tile), tile * tile * 4 * sizeof(float)>>>(out);
}
