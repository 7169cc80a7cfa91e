template <class T, int Size> static __global__ void flip(T *out, const T *in) {
  __shared__ T tile[Size][Size];
  int at = (blockIdx.x * Size + threadIdx.y) * Size + threadIdx.x;
  tile[threadIdx.y][threadIdx.x] = in[at];
  __syncthreads();
  out[at] = tile[threadIdx.x][threadIdx.y];
}

template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
