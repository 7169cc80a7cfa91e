// Usage: native PROGRAM
//
// Runs the program for each line of standard input. Prints the checks that were
// broken, EARLIER-LATER for each pair of lines that race, "launched" if a
// kernel ran, and "invalid" for what CUDA would refuse.
//
// The rules are those of "Stream synchronization behavior" and "API
// synchronization behavior" in CUDA's reference. Where its releases differ, as
// on pageable downloads, the wait is assumed. So is the wait in a free.

#include "Emulation.h"

#include <bitset>
#include <deque>
#include <iostream>
#include <map>
#include <set>
#include <stdexcept>

namespace emulation {

/// Operations, by their place in the run or in the graph being captured.
/// A witness may ask for 1,024 steps of a few operations each.
using Operations = std::bitset<8192>;

struct Range {
  const char *Begin, *End;
};

struct Operation {
  int Line = 0;
  std::vector<Range> Reads, Writes;
  Operations Predecessors;
};

struct Graph {
  std::vector<Operation> Nodes;
  /// For each stream in the capture, the nodes that its next one follows.
  std::map<Stream *, Operations> Branches;
};

struct Stream {
  bool IsBlocking = true;
  Operations Awaited;
};

struct Event {
  Operations Awaited;
  bool IsCaptured = false;
};

namespace {

enum class Space { Pageable, Pinned, Device };

struct Buffer {
  Space Home;
  /// The program's pointers lead here. A byte is 1 once it has been written.
  std::vector<char> Bytes;
  bool IsFreed = false;
};

struct Run {
  std::vector<Operation> Issued;
  /// What the host has done or waited for.
  Operations Finished;
  Stream Legacy, PerThread;
  std::deque<Stream> Streams;
  std::deque<Event> Events;
  std::deque<Graph> Graphs;
  std::map<const char *, Buffer, std::greater<>> Buffers;
  Graph *Capture = nullptr;
  Operation *Kernel = nullptr;
  /// Whether the last operation is the host's, and can take more accesses.
  bool IsHostBusy = false;
} Now;

std::set<std::string> Observed;

void require(bool Condition) {
  if (!Condition)
    Observed.insert("invalid");
}

Range range(const void *Start, size_t Bytes) {
  const char *Begin = static_cast<const char *>(Start);
  return {Begin, Begin + Bytes};
}

/// Null for a vector's memory, which is pageable.
Buffer *bufferAt(const void *Address) {
  const char *Byte = static_cast<const char *>(Address);
  auto Found = Now.Buffers.lower_bound(Byte);
  if (Found == Now.Buffers.end() ||
      Byte >= Found->first + Found->second.Bytes.size())
    return nullptr;
  return &Found->second;
}

Space spaceOf(const void *Address) {
  const Buffer *Found = bufferAt(Address);
  return Found ? Found->Home : Space::Pageable;
}

void *allocate(size_t Bytes, Space Home) {
  std::vector<char> Memory(Bytes);
  char *Start = Memory.data();
  Now.Buffers[Start] = {Home, std::move(Memory)};
  return Start;
}

/// A kernel walks a few arrays at once, so it looks back for one to extend.
void add(std::vector<Range> &Ranges, Range New) {
  for (size_t I = Ranges.size(); I-- > 0 && I + 3 >= Ranges.size();)
    if (Ranges[I].Begin <= New.Begin && New.Begin <= Ranges[I].End) {
      Ranges[I].End = std::max(Ranges[I].End, New.End);
      return;
    }
  Ranges.push_back(New);
}

void coalesce(std::vector<Range> &Ranges) {
  std::stable_sort(Ranges.begin(), Ranges.end(),
                   [](Range A, Range B) { return A.Begin < B.Begin; });
  std::vector<Range> Merged;
  for (Range Each : Ranges)
    add(Merged, Each);
  Ranges = std::move(Merged);
}

void append(std::vector<Operation> &List, Operation New, Operations &Awaited) {
  // The runner would take the bitset's own exception for a refused argument.
  if (List.size() == Awaited.size())
    throw std::runtime_error("too many operations");
  New.Predecessors = Awaited;
  Awaited.set(List.size());
  List.push_back(std::move(New));
  Now.IsHostBusy = false;
}

Operation &hostOperation(int Line) {
  if (!Now.IsHostBusy || Now.Issued.back().Line != Line)
    append(Now.Issued, {Line}, Now.Finished);
  Now.IsHostBusy = true;
  return Now.Issued.back();
}

Operation &accessor() {
  return Now.Kernel ? *Now.Kernel : hostOperation(SubscriptLine);
}

void finish(const Operations &Awaited) {
  require(!Now.Capture);
  Now.Finished |= Awaited;
  Now.IsHostBusy = false;
}

bool isCapturing(Stream *Queue) {
  return Now.Capture && Now.Capture->Branches.count(Queue);
}

/// What the stream's next action follows. The caller adds that action to it.
Operations &awaitedBy(Stream *Queue) {
  if (isCapturing(Queue))
    return Now.Capture->Branches[Queue];
  require(!Now.Capture);
  if (!Queue) {
    Queue = &Now.Legacy;
    Queue->Awaited |= Now.PerThread.Awaited;
    for (const Stream &Other : Now.Streams)
      if (Other.IsBlocking)
        Queue->Awaited |= Other.Awaited;
  } else if (Queue->IsBlocking) {
    Queue->Awaited |= Now.Legacy.Awaited;
  }
  return Queue->Awaited |= Now.Finished;
}

void enqueue(Stream *Queue, Operation New) {
  append(isCapturing(Queue) ? Now.Capture->Nodes : Now.Issued, std::move(New),
         awaitedBy(Queue));
}

bool overlap(const std::vector<Range> &Left, const std::vector<Range> &Right) {
  for (Range A : Left)
    for (Range B : Right)
      if (A.Begin < B.End && B.Begin < A.End)
        return true;
  return false;
}

void findRaces() {
  for (size_t Index = 0; Index < Now.Issued.size(); ++Index) {
    const Operation &Later = Now.Issued[Index];
    for (size_t Before = 0; Before < Index; ++Before) {
      const Operation &Earlier = Now.Issued[Before];
      if (!Later.Predecessors[Before] &&
          (overlap(Earlier.Writes, Later.Reads) ||
           overlap(Earlier.Writes, Later.Writes) ||
           overlap(Earlier.Reads, Later.Writes)))
        Observed.insert({"stream-race", std::to_string(Earlier.Line) + "-" +
                                            std::to_string(Later.Line)});
    }
  }
}

void findUnsetReads() {
  auto IsOnDevice = [](Range Bytes) {
    require(bufferAt(Bytes.Begin) == bufferAt(Bytes.End - 1));
    return spaceOf(Bytes.Begin) == Space::Device;
  };
  for (const Operation &Each : Now.Issued) {
    for (Range Read : Each.Reads)
      if (IsOnDevice(Read) && std::memchr(Read.Begin, 0, Read.End - Read.Begin))
        Observed.insert("uninitialised-memory");
    for (Range Write : Each.Writes)
      if (IsOnDevice(Write))
        std::memset(const_cast<char *>(Write.Begin), 1,
                    Write.End - Write.Begin);
  }
}

void findLeaks() {
  for (const auto &[Start, Each] : Now.Buffers)
    if (Each.Home != Space::Pageable && !Each.IsFreed)
      Observed.insert("memory-leak");
}

} // namespace

int SubscriptLine;
const cudaStream_t cudaStreamPerThread = &Now.PerThread;

Cell::operator float() const {
  add(accessor().Reads, range(this, sizeof(Cell)));
  return 0;
}

void Cell::operator=(float) {
  add(accessor().Writes, range(this, sizeof(Cell)));
}

void Launch::run(const std::function<void()> &Kernel, int Line) const {
  Operation New{Line};
  Now.Kernel = &New;
  gridDim = Grid;
  blockDim = Block;
  for (blockIdx.x = 0; blockIdx.x < Grid.x; ++blockIdx.x)
    for (threadIdx.x = 0; threadIdx.x < Block.x; ++threadIdx.x)
      Kernel();
  Now.Kernel = nullptr;
  coalesce(New.Reads);
  coalesce(New.Writes);
  enqueue(Queue, std::move(New));
  Observed.insert("launched");
}

cudaError_t cudaMalloc(void *Result, size_t Bytes) {
  *static_cast<void **>(Result) = allocate(Bytes, Space::Device);
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void *Result, size_t Bytes, int) {
  *static_cast<void **>(Result) = allocate(Bytes, Space::Pinned);
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void *Start, size_t, int) {
  bufferAt(Start)->Home = Space::Pinned;
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *Start) {
  bufferAt(Start)->Home = Space::Pageable;
  return synchronizeDevice();
}

cudaError_t cudaFree(void *Start) {
  bufferAt(Start)->IsFreed = true;
  return synchronizeDevice();
}

cudaError_t cudaMemcpyAsync(Cell *Target, const Cell *Source, size_t Bytes,
                            cudaMemcpyKind, cudaStream_t Queue, int Line) {
  Operation Copy{Line, {range(Source, Bytes)}, {range(Target, Bytes)}};
  // A pageable source is staged before the call returns.
  if (spaceOf(Source) == Space::Pageable) {
    require(!Now.Capture);
    add(hostOperation(Line).Reads, Copy.Reads.back());
    Copy.Reads.clear();
  }
  enqueue(Queue, std::move(Copy));
  if (spaceOf(Target) == Space::Pageable)
    cudaStreamSynchronize(Queue);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(Cell *Target, const Cell *Source, size_t Bytes,
                       cudaMemcpyKind Kind, int Line) {
  // A pageable upload waits before it starts, and may not have landed after.
  if (spaceOf(Source) == Space::Pageable)
    cudaStreamSynchronize(nullptr);
  cudaMemcpyAsync(Target, Source, Bytes, Kind, nullptr, Line);
  if (spaceOf(Source) == Space::Pinned || spaceOf(Target) == Space::Pinned)
    cudaStreamSynchronize(nullptr);
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(Cell *Target, int, size_t Bytes, cudaStream_t Queue,
                            int Line) {
  enqueue(Queue, {Line, {}, {range(Target, Bytes)}});
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *Result, int Flags) {
  *Result = &Now.Streams.emplace_back(Stream{Flags != cudaStreamNonBlocking});
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *Result, int) {
  *Result = &Now.Events.emplace_back();
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t Marker, cudaStream_t Queue) {
  *Marker = {awaitedBy(Queue), isCapturing(Queue)};
  return cudaSuccess;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t Queue, cudaEvent_t Marker, int) {
  require(Marker->IsCaptured == (Now.Capture != nullptr));
  // Waiting for a captured event brings a stream into the capture.
  (Now.Capture ? Now.Capture->Branches[Queue] : awaitedBy(Queue)) |=
      Marker->Awaited;
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t Marker) {
  require(!Marker->IsCaptured);
  finish(Marker->Awaited);
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t Queue) {
  finish(awaitedBy(Queue));
  return cudaSuccess;
}

cudaError_t synchronizeDevice() {
  finish(~(~Operations() << Now.Issued.size()));
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t Origin, int) {
  require(Origin && !Now.Capture);
  Now.Capture = &Now.Graphs.emplace_back(Graph{{}, {{Origin, {}}}});
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t Origin, cudaGraph_t *Result) {
  // Every branch must have been joined.
  require(awaitedBy(Origin).count() == Now.Capture->Nodes.size());
  *Result = Now.Capture;
  Now.Capture = nullptr;
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *Result,
                                          cudaGraph_t Captured, int) {
  *Result = Captured;
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t Captured, cudaStream_t Queue) {
  Operations &Awaited = awaitedBy(Queue);
  const Operations Before = Awaited;
  const size_t First = Now.Issued.size();
  for (const Operation &Node : Captured->Nodes) {
    Operations Branch = Before | Node.Predecessors << First;
    append(Now.Issued, Node, Branch);
    Awaited |= Branch;
  }
  return cudaSuccess;
}

void *malloc(size_t Bytes) { return allocate(Bytes, Space::Pageable); }

void free(Cell *Start, int Line) {
  Buffer &Freed = *bufferAt(Start);
  Freed.IsFreed = true;
  memset(Start, 0, Freed.Bytes.size(), Line);
}

void memset(Cell *Target, int, size_t Bytes, int Line) {
  add(hostOperation(Line).Writes, range(Target, Bytes));
}

void memcpy(Cell *Target, const Cell *Source, size_t Bytes, int Line) {
  add(hostOperation(Line).Reads, range(Source, Bytes));
  memset(Target, 0, Bytes, Line);
}

} // namespace emulation

int main(int, char **Arguments) {
  using namespace emulation;
  for (std::string Line; std::getline(std::cin, Line);) {
    Now = {};
    runProgram(Arguments[1], Line);
    findRaces();
    findUnsetReads();
    findLeaks();
  }
  for (const std::string &Word : Observed)
    std::cout << Word << '\n';
}
