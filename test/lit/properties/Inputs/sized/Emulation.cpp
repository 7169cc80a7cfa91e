// Usage: native PROGRAM sample|every-thread
//
// Runs the program once for each line of standard input, whose arguments each
// end in a tab. Prints the checks that were broken, and "launched" if a kernel
// ran.

#include "Emulation.h"

#include <iostream>

namespace emulation {
namespace {

struct Event {
  const char *Name;
  bool HasHappened = false;
};
Event OutOfBounds{"out-of-bounds"}, LaunchLimits{"launch-limits"},
    Misaligned{"misaligned-access"}, Overflow{"index-overflow"},
    SharedMemorySize{"shared-memory-size"}, Launched{"launched"};

/// A sample of a larger launch has only the blocks at the grid's corners.
constexpr size_t MostThreadsRunInFull = 1 << 13;
/// Keeps loops over a huge array cheap: a sampled block that has made this many
/// accesses skips to its last thread.
constexpr size_t MostAccessesInBlock = 1 << 15;
constexpr size_t MostSharedBytes = 48 << 10;
constexpr size_t PitchAlignment = 512;

/// An unsigned result or a conversion lost bits, which may be on purpose.
Event Wrapped{"wrapped"};

/// The layout in which the sanitizer describes one.
struct Operation {
  const char *File;
  unsigned Line, Column;
  const struct {
    unsigned short Kind, WidthAndSign;
  } *Type;
};

void noteOverflow(const Operation &Of) {
  (Of.Type->WidthAndSign & 1 ? Overflow : Wrapped).HasHappened = true;
}

bool RunsEveryThread;
size_t AccessesInBlock;
size_t DynamicSharedBytes;

void checkRange(const Address &Start, unsigned __int128 Bytes) {
  if (Bytes && Start.Offset + Bytes > Start.ObjectBytes)
    OutOfBounds.HasHappened = true;
}

void checkRows(const Address &Start, size_t Pitch, size_t RowBytes,
               unsigned __int128 Rows) {
  if (RowBytes > Pitch)
    OutOfBounds.HasHappened = true;
  if (Rows && RowBytes)
    checkRange(Start, (Rows - 1) * Pitch + RowBytes);
}

double volume(dim3 Shape) { return double(Shape.x) * Shape.y * Shape.z; }

bool fits(dim3 Shape, dim3 Most) {
  return Shape.x && Shape.y && Shape.z && Shape.x <= Most.x &&
         Shape.y <= Most.y && Shape.z <= Most.z;
}

/// Moves along an axis, or returns to its start and says so with false.
bool advance(unsigned &Index, unsigned Extent, bool OnlyEnds) {
  if (Index + 1 == Extent) {
    Index = 0;
    return false;
  }
  Index = OnlyEnds ? Extent - 1 : Index + 1;
  return true;
}

bool advance(dim3 &Index, dim3 Shape, bool OnlyCorners) {
  return advance(Index.x, Shape.x, OnlyCorners) ||
         advance(Index.y, Shape.y, OnlyCorners) ||
         advance(Index.z, Shape.z, OnlyCorners);
}

} // namespace

void *accessElement(const Address &Base, long Index, size_t ElementBytes) {
  ++AccessesInBlock;
  Address Place{Base.ObjectBytes, Base.Offset + Index * ElementBytes};
  checkRange(Place, ElementBytes);
  if (Place.Offset & (ElementBytes - 1))
    Misaligned.HasHappened = true;
  alignas(16) static float4 Storage;
  Storage = {};
  return &Storage;
}

Launch::Launch(dim3 Grid, dim3 Block, size_t SharedBytes) {
  bool HasLegalShape = fits(Grid, {0x7fffffff, 65535, 65535}) &&
                       fits(Block, {1024, 1024, 64}) && volume(Block) <= 1024;
  LaunchLimits.HasHappened |= !HasLegalShape;
  SharedMemorySize.HasHappened |= SharedBytes > MostSharedBytes;
  IsLegal = HasLegalShape && SharedBytes <= MostSharedBytes;
  Launched.HasHappened |= IsLegal;
  IsLarge = volume(Grid) * volume(Block) > MostThreadsRunInFull;
  gridDim = Grid;
  blockDim = Block;
  blockIdx = threadIdx = {0, 0, 0};
  DynamicSharedBytes = SharedBytes;
  AccessesInBlock = 0;
}

bool Launch::nextThread() {
  if (!HasStarted) {
    HasStarted = true;
    return IsLegal;
  }
  bool IsCostly = !RunsEveryThread && AccessesInBlock > MostAccessesInBlock;
  if (advance(threadIdx, blockDim, IsCostly))
    return true;
  AccessesInBlock = 0;
  return advance(blockIdx, gridDim, !RunsEveryThread && IsLarge);
}

Address dynamicShared() { return {DynamicSharedBytes}; }

cudaError_t cudaMalloc(Address *Result, size_t Bytes) {
  *Result = {Bytes};
  return cudaSuccess;
}

cudaError_t cudaMallocPitch(Address *Result, size_t *Pitch, size_t RowBytes,
                            size_t Rows) {
  *Pitch = (RowBytes + PitchAlignment - 1) / PitchAlignment * PitchAlignment;
  return cudaMalloc(Result, *Pitch * Rows);
}

cudaError_t cudaMemset(Address Target, int, size_t Bytes) {
  checkRange(Target, Bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy(Address Target, Address Source, size_t Bytes,
                       cudaMemcpyKind) {
  checkRange(Target, Bytes);
  checkRange(Source, Bytes);
  return cudaSuccess;
}

cudaError_t cudaMemcpy2D(Address Target, size_t TargetPitch, Address Source,
                         size_t SourcePitch, size_t RowBytes, size_t Rows,
                         cudaMemcpyKind) {
  checkRows(Target, TargetPitch, RowBytes, Rows);
  checkRows(Source, SourcePitch, RowBytes, Rows);
  return cudaSuccess;
}

// What the sanitizers for integers call. The result then wraps.
extern "C" {
void __ubsan_handle_add_overflow(const Operation *Of) { noteOverflow(*Of); }
void __ubsan_handle_sub_overflow(const Operation *Of) { noteOverflow(*Of); }
void __ubsan_handle_mul_overflow(const Operation *Of) { noteOverflow(*Of); }
void __ubsan_handle_implicit_conversion() { Wrapped.HasHappened = true; }
void __ubsan_handle_negate_overflow() { Overflow.HasHappened = true; }
void __ubsan_handle_divrem_overflow() { Overflow.HasHappened = true; }
}

} // namespace emulation

int main(int, char **Arguments) {
  using namespace emulation;
  RunsEveryThread = std::string(Arguments[2]) == "every-thread";
  for (std::string Line; std::getline(std::cin, Line);)
    runProgram(Arguments[1], Line);
  for (const Event &Seen : {OutOfBounds, LaunchLimits, Misaligned, Overflow,
                            SharedMemorySize, Wrapped, Launched})
    if (Seen.HasHappened)
      std::cout << Seen.Name << '\n';
}
