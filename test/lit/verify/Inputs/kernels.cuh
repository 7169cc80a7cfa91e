template <class Body> __global__ void each(Body body) { body(threadIdx.x); }
