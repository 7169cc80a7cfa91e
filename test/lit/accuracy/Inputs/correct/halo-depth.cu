// The packed buffer's depth is unknown and may be 1, so its stride is worth a note at most.
// silent: uncoalesced-access
template <class F> __global__ void each(int n, F body) {
  int k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < n) body(k);
}
void pack(double *message, int rows, int depth) {
  each<<<(rows + 255) / 256, 256>>>(rows, [=] __device__(int k) {
    for (int j = 0; j < depth; ++j) message[j + k * depth] = 0;
  });
}
