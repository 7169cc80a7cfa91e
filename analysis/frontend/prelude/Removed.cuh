// API that older programs use and newer toolkits lack. Functions are templates,
// so that a program's own replacement is preferred and does not clash.

#define __REMOVED template <class = void>

#if __CUDACC_VER_MAJOR__ >= 13
__REMOVED cudaError_t cudaThreadSynchronize();
__REMOVED cudaError_t cudaThreadExit();
__REMOVED cudaError_t cudaThreadSetLimit(cudaLimit, size_t);
__REMOVED cudaError_t cudaThreadGetLimit(size_t *, cudaLimit);
__REMOVED cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
__REMOVED cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *);
__REMOVED cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise,
                                    int device);
__REMOVED cudaError_t cudaMemPrefetchAsync(const void *, size_t, int device,
                                           cudaStream_t = 0);
__REMOVED cudaError_t cudaGraphAddDependencies(cudaGraph_t,
                                               const cudaGraphNode_t *,
                                               const cudaGraphNode_t *, size_t);
__REMOVED cudaError_t cudaGraphAddNode(cudaGraphNode_t *, cudaGraph_t,
                                       const cudaGraphNode_t *, size_t,
                                       cudaGraphNodeParams *);
__REMOVED cudaError_t cudaGraphGetEdges(cudaGraph_t, cudaGraphNode_t *,
                                        cudaGraphNode_t *, size_t *);
__REMOVED cudaError_t cudaStreamGetCaptureInfo(
    cudaStream_t, cudaStreamCaptureStatus *, unsigned long long *,
    cudaGraph_t *, const cudaGraphNode_t **, size_t *);
__REMOVED cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t,
                                                          cudaGraphNode_t *,
                                                          size_t, unsigned = 0);
#endif

// Warp functions without a mask.
__REMOVED __device__ int __any(int);
__REMOVED __device__ int __all(int);
__REMOVED __device__ unsigned __ballot(int);
#if __CUDA_ARCH__ >= 700
template <class T> __device__ T __shfl(T, int, int = 32);
template <class T> __device__ T __shfl_up(T, unsigned, int = 32);
template <class T> __device__ T __shfl_down(T, unsigned, int = 32);
template <class T> __device__ T __shfl_xor(T, int, int = 32);
#endif

// Names so plain that they are found only if the program declares none of them.
namespace __removed {
__device__ float saturate(float), int_as_float(int), uint_as_float(unsigned);
__device__ int float_as_int(float), mul24(int, int), mulhi(int, int);
__device__ unsigned float_as_uint(float), umul24(unsigned, unsigned);
__device__ int float2int(float, cudaRoundMode = cudaRoundZero);
__device__ unsigned float2uint(float, cudaRoundMode = cudaRoundZero);
__device__ float int2float(int, cudaRoundMode = cudaRoundNearest);
__device__ float uint2float(unsigned, cudaRoundMode = cudaRoundNearest);
enum {
  CUFFT_INCOMPLETE_PARAMETER_LIST = 0xA,
  CUFFT_PARSE_ERROR = 0xC,
  CUFFT_LICENSE_ERROR = 0xF
};
} // namespace __removed

// Texture and surface references. The front end respells `texture<...>` and
// `surface<...>` as these two.
#if __CUDACC_VER_MAJOR__ < 12
#define __txref texture
#define __sfref surface
#else
namespace __removed {
struct textureReference {
  int normalized, sRGB;
  cudaTextureFilterMode filterMode, mipmapFilterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
  unsigned maxAnisotropy;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  // A program's own `struct textureReference;` names another type.
  template <class T, class = char[__is_class(T) ? 1 : -1]> operator T &() const;
};
struct surfaceReference {
  cudaChannelFormatDesc channelDesc;
};
} // namespace __removed
template <class T, int = 1, cudaTextureReadMode = cudaReadModeElementType>
struct __txref : __removed::textureReference {
  typedef T __texel;
};
template <int> struct __float_texel;
template <> struct __float_texel<1> {
  typedef float __texel;
};
template <> struct __float_texel<2> {
  typedef float2 __texel;
};
template <> struct __float_texel<4> {
  typedef float4 __texel;
};
template <class T> auto __channels(T *t) -> char (&)[sizeof(T) / sizeof(t->x)];
char __channels(...);
template <class T, int Kind>
struct __txref<T, Kind, cudaReadModeNormalizedFloat>
    : __removed::textureReference, __float_texel<sizeof(__channels((T *)0))> {};
template <class T, int = 1> struct __sfref : __removed::surfaceReference {
  operator cudaSurfaceObject_t() const;
};

#define __FETCH(name)                                                          \
  template <class R, class... A> __device__ typename R::__texel name(R, A...)
__FETCH(tex1Dfetch);
__FETCH(tex1D);
__FETCH(tex2D);
__FETCH(tex3D);
__FETCH(tex1DLayered);
__FETCH(tex2DLayered);
__FETCH(tex1DLod);
__FETCH(tex2DLod);
__FETCH(tex3DLod);
__FETCH(texCubemap);
__FETCH(texCubemapLayered);
#undef __FETCH

#define __BIND(name) template <class... A> cudaError_t name(const A &...)
__BIND(cudaBindTexture);
__BIND(cudaBindTexture2D);
__BIND(cudaBindTextureToArray);
__BIND(cudaBindTextureToMipmappedArray);
__BIND(cudaBindSurfaceToArray);
__BIND(cudaUnbindTexture);
__BIND(cudaGetTextureAlignmentOffset);
__BIND(cudaGetTextureReference);
__BIND(cudaGetSurfaceReference);
#undef __BIND
#endif

#undef __REMOVED
