// The functions that instrumented kernels call. Their PTX is pasted into the
// kernel's.

#include "runtime-verify/probes/device/Trace.h"

using namespace cudamem;

extern "C" {
__device__ TraceState CudamemTrace;
/// Each is as wide as the widest access.
__device__ __align__(32) char CudamemZeros[32];
__device__ __align__(32) char CudamemSink[32];
}

namespace {

__device__ __forceinline__ unsigned threadRank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

__device__ __forceinline__ void leave() { asm volatile("exit;"); }

__device__ __forceinline__ bool isOutOfTime() {
  unsigned long long Now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(Now));
  unsigned long long Start = atomicCAS(&CudamemTrace.StartTime, 0, Now);
  return Start && Now > Start + CudamemTrace.Nanoseconds;
}

/// 0 for a request that is left out. Each doubling of the count keeps as many
/// as the last, picked by a hash so that no period of the kernel's shows.
__device__ __forceinline__ unsigned weightOf(unsigned Request) {
  unsigned Doublings = 32 - __clz(Request / CudamemTrace.Unsampled);
  unsigned Weight = 1U << Doublings;
  unsigned Pick = ((Request >> Doublings) + Doublings) * 2654435761U >> 8;
  return (Request ^ Pick) & (Weight - 1) ? 0 : Weight;
}

} // namespace

extern "C" __device__ uint32_t cudamemBlockIndex(unsigned Axis) {
  return CudamemTrace.Blocks[blockIdx.x][Axis];
}

extern "C" __device__ uint32_t cudamemGridSize(unsigned Axis) {
  return CudamemTrace.Grid[Axis];
}

extern "C" __device__ uint64_t cudamemOrSpare(uint64_t Pointer) {
  return Pointer ? Pointer : CudamemTrace.Spare;
}

extern "C" __device__ uint64_t cudamemBacked(uint64_t Address,
                                             unsigned IsLoad) {
  if (Address < UnbackedBegin)
    return Address;
  return reinterpret_cast<uint64_t>(IsLoad ? CudamemZeros : CudamemSink);
}

extern "C" __device__ void cudamemPassBarrier(unsigned IsOn) {
  CudamemTrace.Barriers[threadRank()] += IsOn;
}

/// A mask for which no lane waits: those of \p Mask that are here with it.
extern "C" __device__ uint32_t cudamemPresent(unsigned IsOn, unsigned Site,
                                              uint32_t Mask) {
  uint32_t Here = __activemask(), Own = 1U << threadRank() % TraceLanes;
#if __CUDA_ARCH__ >= 700
  Here = __match_any_sync(Here, uint64_t(2 * Site + IsOn) << 32 | Mask);
#endif
  return Mask & Own ? Mask & Here : Own;
}

extern "C" __device__ void cudamemRecord(unsigned IsOn, unsigned Site,
                                         TraceSpace Space, uint64_t Address,
                                         uint64_t Variable, unsigned Width) {
  unsigned Present = __activemask(), Lane = threadRank() % TraceLanes;
#if __CUDA_ARCH__ >= 700
  // Lanes that come from different sites, or with different sizes, may meet in
  // here.
  Present = __match_any_sync(Present, uint64_t(Site) << 32 | Width);
#endif
  if (Space == TraceSpace::Generic) {
    const void *Pointer = reinterpret_cast<const void *>(Address);
    IsOn &= !__isLocal(Pointer);
    Space = __isShared(Pointer)     ? TraceSpace::Shared
            : __isConstant(Pointer) ? TraceSpace::Constant
                                    : TraceSpace::Global;
    if (Space == TraceSpace::Shared)
      Address = __cvta_generic_to_shared(Pointer);
    if (Space == TraceSpace::Constant)
      Address = __cvta_generic_to_constant(Pointer);
  }
  unsigned Active = __ballot_sync(Present, IsOn);
  if (!Active)
    return;
  constexpr unsigned Skip = ~0U, Stop = ~1U;
  unsigned Leader = __ffs(Active) - 1, Slot = Skip;
  if (Lane == Leader) {
    unsigned Weight = weightOf(atomicAdd(&CudamemTrace.Requests[Site], 1));
    if (Weight)
      Slot = atomicAdd(&CudamemTrace.Count, 1);
    if (Slot < CudamemTrace.Capacity) {
      TraceEntry &Entry = CudamemTrace.Entries[Slot];
      Entry.Site = Site;
      Entry.Active = Active;
      Entry.Warp = threadRank() / TraceLanes;
      Entry.Weight = Weight;
      Entry.Barriers = CudamemTrace.Barriers[threadRank()];
      Entry.Space = Space;
      Entry.Width = Width;
      Entry.Variable = Variable;
    } else if (Weight || isOutOfTime()) {
      CudamemTrace.CutShort = 1;
      Slot = Stop;
    }
  }
  Slot = __shfl_sync(Present, Slot, Leader);
  if (Slot == Stop)
    leave();
  if (Slot != Skip)
    CudamemTrace.Entries[Slot].Addresses[Lane] = Address;
  __syncwarp(Present);
}
