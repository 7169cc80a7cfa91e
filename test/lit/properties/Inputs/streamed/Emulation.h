// As much of CUDA as the generated programs use. Nothing is computed: a run
// notes the bytes that each operation touches, and what is sure to precede it.
//
// Every float in memory becomes a Cell, which sees its own reads and writes.
// No branch in the programs depends on one.

#ifndef STREAMED_EMULATION_H
#define STREAMED_EMULATION_H

#include "Runner.h"

#include <functional>
#include <vector>

namespace emulation {

struct alignas(float) Cell {
  operator float() const;
  void operator=(float);
  void operator=(const Cell &Other) { *this = float(Other); }
  void operator+=(float Term) { *this = *this + Term; }
  void operator*=(float Factor) { *this = *this * Factor; }
};

extern int SubscriptLine;

/// Is added to every subscript, since an operator cannot ask for its line.
constexpr int noteLine(int Line) {
  if (!__builtin_is_constant_evaluated())
    SubscriptLine = Line;
  return 0;
}

using cudaStream_t = struct Stream *;
using cudaEvent_t = struct Event *;
using cudaGraph_t = struct Graph *;
using cudaGraphExec_t = Graph *;

extern const cudaStream_t cudaStreamPerThread;
enum { cudaStreamDefault, cudaStreamNonBlocking };
enum { cudaEventDisableTiming, cudaStreamCaptureModeGlobal };
enum { cudaHostAllocDefault, cudaHostRegisterDefault };
constexpr auto cudaMemcpyDeviceToDevice = cudaMemcpyHostToDevice;

struct Launch {
  Launch(dim3 Grid, dim3 Block, size_t = 0, cudaStream_t Queue = nullptr)
      : Grid(Grid), Block(Block), Queue(Queue) {}
  void run(const std::function<void()> &Kernel,
           int Line = __builtin_LINE()) const;
  dim3 Grid, Block;
  cudaStream_t Queue;
};

cudaError_t cudaMalloc(void *Result, size_t Bytes);
cudaError_t cudaMallocHost(void *Result, size_t Bytes, int Flags = 0);
cudaError_t cudaHostRegister(void *Start, size_t Bytes, int Flags);
cudaError_t cudaHostUnregister(void *Start);
cudaError_t cudaFree(void *Start);
constexpr auto cudaHostAlloc = cudaMallocHost;
constexpr auto cudaFreeHost = cudaFree;

// The pointers decide the direction of a copy.
cudaError_t cudaMemcpy(Cell *Target, const Cell *Source, size_t Bytes,
                       cudaMemcpyKind, int Line = __builtin_LINE());
cudaError_t cudaMemcpyAsync(Cell *Target, const Cell *Source, size_t Bytes,
                            cudaMemcpyKind, cudaStream_t Queue = nullptr,
                            int Line = __builtin_LINE());
cudaError_t cudaMemsetAsync(Cell *Target, int, size_t Bytes,
                            cudaStream_t Queue = nullptr,
                            int Line = __builtin_LINE());
inline cudaError_t cudaMemset(Cell *Target, int Value, size_t Bytes,
                              int Line = __builtin_LINE()) {
  return cudaMemsetAsync(Target, Value, Bytes, nullptr, Line);
}

cudaError_t cudaStreamCreate(cudaStream_t *Result, int Flags = 0);
cudaError_t cudaEventCreate(cudaEvent_t *Result, int Flags = 0);
constexpr auto cudaStreamCreateWithFlags = cudaStreamCreate;
constexpr auto cudaEventCreateWithFlags = cudaEventCreate;
cudaError_t cudaEventRecord(cudaEvent_t Marker, cudaStream_t Queue = nullptr);
cudaError_t cudaStreamWaitEvent(cudaStream_t Queue, cudaEvent_t Marker,
                                int Flags = 0);
cudaError_t cudaEventSynchronize(cudaEvent_t Marker);
cudaError_t cudaStreamSynchronize(cudaStream_t Queue);
cudaError_t synchronizeDevice();
// The one in Runner.h does nothing.
#define cudaDeviceSynchronize synchronizeDevice

cudaError_t cudaStreamBeginCapture(cudaStream_t Origin, int Mode);
cudaError_t cudaStreamEndCapture(cudaStream_t Origin, cudaGraph_t *Result);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *Result,
                                          cudaGraph_t Captured, int Flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t Captured, cudaStream_t Queue);

// None of these waits for the work.
inline cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
inline cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
inline cudaError_t cudaGraphDestroy(cudaGraph_t) { return cudaSuccess; }
constexpr auto cudaGraphExecDestroy = cudaGraphDestroy;

// These hide the C library's functions. Memory lasts until the run ends.
void *malloc(size_t Bytes);
void free(Cell *Start, int Line = __builtin_LINE());
void memset(Cell *Target, int, size_t Bytes, int Line = __builtin_LINE());
void memcpy(Cell *Target, const Cell *Source, size_t Bytes,
            int Line = __builtin_LINE());
inline void printf(const char *, float) {}

} // namespace emulation

#endif
