// Repeats one request in every warp, with nothing else to do.

#include "runtime-verify/probes/device/Replay.h"

using namespace cudamem;

namespace {

constexpr unsigned WindowWords = TraceLanes * ReplayLineBytes / sizeof(uint4);

__constant__ uint4 ConstantWindow[WindowWords];

__device__ unsigned fold(unsigned Value) { return Value; }
__device__ unsigned fold(uint2 Value) { return Value.x ^ Value.y; }
__device__ unsigned fold(uint4 Value) {
  return Value.x ^ Value.y ^ Value.z ^ Value.w;
}

template <class T>
__device__ __forceinline__ unsigned loadAll(const char *At, unsigned Step) {
  unsigned Sum = 0;
#pragma unroll 16
  for (unsigned Round = 0; Round < ReplayRounds; ++Round, At += Step)
    Sum ^= fold(*reinterpret_cast<const T *>(At));
  return Sum;
}

template <class T>
__device__ __forceinline__ unsigned accessAll(char *At, unsigned Step,
                                              bool IsStore) {
  if (!IsStore)
    return loadAll<T>(At, Step);
#pragma unroll 16
  for (unsigned Round = 0; Round < ReplayRounds; ++Round, At += Step)
    *reinterpret_cast<T *>(At) = T();
  return 0;
}

template <class T>
__device__ unsigned repeat(const ReplayRequest &R, unsigned Offset) {
  extern __shared__ uint4 SharedWindow[];
  if (R.Space == TraceSpace::Shared)
    return accessAll<T>(reinterpret_cast<char *>(SharedWindow) + Offset,
                        R.Drift, R.IsStore);
  if (R.Space == TraceSpace::Constant)
    return loadAll<T>(reinterpret_cast<const char *>(ConstantWindow) + Offset,
                      R.Drift);
  uint64_t Warp = (blockIdx.x * blockDim.x + threadIdx.x) / TraceLanes;
  return accessAll<T>(R.Memory + Warp * ReplayRounds * R.Footprint + Offset,
                      R.Footprint, R.IsStore);
}

} // namespace

extern "C" __global__ void replay(ReplayRequest R) {
  unsigned Lane = threadIdx.x % TraceLanes, Offset = 0;
  if (!(R.Active >> Lane & 1))
    return;
#pragma unroll
  for (unsigned I = 0; I < TraceLanes; ++I)
    Offset = I == Lane ? R.Offsets[I] : Offset;
  unsigned Sum = R.Width == 1   ? repeat<uint8_t>(R, Offset)
                 : R.Width == 2 ? repeat<uint16_t>(R, Offset)
                 : R.Width == 4 ? repeat<uint32_t>(R, Offset)
                 : R.Width == 8 ? repeat<uint2>(R, Offset)
                                : repeat<uint4>(R, Offset);
  if (Sum & R.Drift)
    *R.Memory = 1;
}
