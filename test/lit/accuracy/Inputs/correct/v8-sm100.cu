// For sm_100, nvcc emits one 256-bit ld/st.global.v4.f64 for double4_32a.
// silent: uncoalesced-access
// options: --arch=sm_100
#if CUDART_VERSION >= 13000
__global__ void k(double4_32a *o, const double4_32a *in) { int i = blockIdx.x * 256 + threadIdx.x; o[i] = in[i]; }
__global__ void k2(float *o) {
  float *p = o + 8 * (blockIdx.x * 256 + threadIdx.x); float v = 1;
  asm volatile("st.global.v8.f32 [%0], {%1,%1,%1,%1,%1,%1,%1,%1};" ::"l"(p), "f"(v));
}
#endif
