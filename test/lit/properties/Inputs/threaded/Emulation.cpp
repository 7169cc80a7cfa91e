// Usage: native PROGRAM
//
// Runs the program in each order of threads for each line of standard input.
// Prints the checks that were broken, and "launched" if a kernel ran.

// The fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "Emulation.h"

#include <csetjmp>
#include <deque>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <set>
#include <ucontext.h>

namespace emulation {

/// A thread, and how many barriers it has passed.
struct Moment {
  unsigned Block, Thread, BlockBarriers, WarpBarriers;
};

struct Access {
  Moment When;
  double Value;
};

enum class Space { Host, Global, Shared, Margin };

struct Shadow {
  Space Home;
  /// The lists are of this launch, or in shared memory of this barrier's span.
  unsigned Period = 0;
  std::vector<Access> Reads, Writes, Atomics;
};

namespace {

constexpr unsigned WarpSize = 32;
constexpr size_t StackBytes = 32 << 10;
/// Elements on each side of an object, to catch a generator that strays.
constexpr size_t MarginLength = 16;
/// A larger allocation ends the run, before it exhausts the machine's memory.
constexpr size_t MostElements = 1 << 22;

bool HasRaced, HasDiverged, HasUsedUnset, HasStrayed, HasLaunched;

/// Races do not depend on the order, but what a racing read sees does.
enum class Order { Rising, Falling, Shuffled } CurrentOrder;

std::vector<unsigned> inCurrentOrder(unsigned Count) {
  static std::minstd_rand Random;
  std::vector<unsigned> Indices(Count);
  std::iota(Indices.begin(), Indices.end(), 0);
  if (CurrentOrder == Order::Falling)
    std::reverse(Indices.begin(), Indices.end());
  if (CurrentOrder == Order::Shuffled)
    std::shuffle(Indices.begin(), Indices.end(), Random);
  return Indices;
}

class Object {
public:
  Object(size_t Bytes, Space Home) {
    if (Bytes / sizeof(Number) > MostElements)
      exit(EXIT_FAILURE);
    Elements.resize(Bytes / sizeof(Number) + 2 * MarginLength);
    if (Home == Space::Host)
      return;
    Shadows.resize(Elements.size(), {Space::Margin});
    for (size_t I = 0; I < Elements.size(); ++I) {
      Elements[I].Accesses = &Shadows[I];
      if (I >= MarginLength && I + MarginLength < Elements.size())
        Shadows[I].Home = Home;
    }
  }
  Number *start() { return &Elements[MarginLength]; }

private:
  std::vector<Number> Elements;
  std::vector<Shadow> Shadows;
};

std::deque<Object> Allocations;
/// By the line that declares them.
std::map<int, Object> SharedObjects;
constexpr int DynamicSharedLine = 0;

enum class State { Ready, AtWarpBarrier, AtBlockBarrier, Returned };

/// Fibers switch with longjmp, as swapcontext makes a system call each time.
struct Fiber {
  std::unique_ptr<char[]> Stack;
  jmp_buf Resumption;
  State Status;
  int BarrierLine;
  Moment Now;
};

std::deque<Fiber> Fibers;
Fiber *Running;
jmp_buf Scheduler;
const std::function<void()> *CurrentKernel;
unsigned Launches;

bool areConcurrent(const Moment &A, const Moment &B) {
  if (A.Block != B.Block)
    return true;
  if (A.Thread == B.Thread || A.BlockBarriers != B.BlockBarriers)
    return false;
  return A.Thread / WarpSize != B.Thread / WarpSize ||
         A.WarpBarriers == B.WarpBarriers;
}

/// Returns null if the access cannot show a first race.
Shadow *watchedShadow(const Number &Place) {
  Shadow *Of = Place.Accesses;
  HasStrayed |= Of && Of->Home == Space::Margin;
  if (!Of || !Running || HasRaced)
    return nullptr;
  unsigned Period =
      Of->Home == Space::Shared ? Running->Now.BlockBarriers : Launches;
  if (Of->Period != Period) {
    Of->Period = Period;
    Of->Reads.clear();
    Of->Writes.clear();
    Of->Atomics.clear();
  }
  return Of;
}

void conflictWith(const std::vector<Access> &Earlier) {
  for (const Access &Other : Earlier)
    HasRaced |= areConcurrent(Other.When, Running->Now);
}

bool hasWritten(const Shadow &Of) {
  return std::any_of(Of.Writes.begin(), Of.Writes.end(), [](const Access &A) {
    return !std::memcmp(&A.When, &Running->Now, sizeof(Moment));
  });
}

Contents load(const Number &Place) {
  // A thread may read back its own store: only another value can disturb it,
  // and that races with the store.
  if (Shadow *Of = watchedShadow(Place); Of && !hasWritten(*Of)) {
    conflictWith(Of->Writes);
    conflictWith(Of->Atomics);
    Of->Reads.push_back({Running->Now});
  }
  return Place.Held;
}

double use(Contents Used) {
  HasUsedUnset |= !Used.IsSet;
  return Used.Value;
}

void put(Number &Place, Contents New) {
  if (Place.Accesses && Place.Accesses->Home == Space::Global)
    use(New);
  Place.Held = New;
}

void store(Number &Place, Contents New) {
  if (Shadow *Of = watchedShadow(Place)) {
    conflictWith(Of->Reads);
    conflictWith(Of->Atomics);
    for (const Access &Other : Of->Writes)
      HasRaced |=
          Other.Value != New.Value && areConcurrent(Other.When, Running->Now);
    Of->Writes.push_back({Running->Now, New.Value});
  }
  put(Place, New);
}

template <typename Operation>
Number combine(const Number &Left, const Number &Right, Operation Apply) {
  Contents A = load(Left), B = load(Right);
  return Number(Contents{Apply(A.Value, B.Value), A.IsSet && B.IsSet});
}

void suspend(State Status) {
  Running->Status = Status;
  if (!_setjmp(Running->Resumption))
    _longjmp(Scheduler, 1);
}

void runKernels() {
  for (;;) {
    (*CurrentKernel)();
    suspend(State::Returned);
  }
}

void resume(Fiber &Thread) {
  Running = &Thread;
  if (_setjmp(Scheduler)) {
    Running = nullptr;
    return;
  }
  if (Thread.Stack)
    _longjmp(Thread.Resumption, 1);
  Thread.Stack.reset(new char[StackBytes]);
  static ucontext_t Start;
  getcontext(&Start);
  Start.uc_stack = {Thread.Stack.get(), 0, StackBytes};
  makecontext(&Start, runKernels, 0);
  setcontext(&Start);
}

/// Returns whether any thread was waiting for its warp.
bool releaseWarps(unsigned Threads) {
  bool HasReleased = false;
  for (unsigned First = 0; First < Threads; First += WarpSize) {
    auto Begin = Fibers.begin() + First;
    auto End = Begin + std::min(WarpSize, Threads - First);
    if (std::none_of(Begin, End, [](const Fiber &Lane) {
          return Lane.Status == State::AtWarpBarrier;
        }))
      continue;
    HasReleased = true;
    for (auto Lane = Begin; Lane != End; ++Lane) {
      HasDiverged |= Lane->Status == State::AtBlockBarrier;
      ++Lane->Now.WarpBarriers;
      if (Lane->Status == State::AtWarpBarrier)
        Lane->Status = State::Ready;
    }
  }
  return HasReleased;
}

/// Returns whether any thread was waiting. Those that returned are not awaited.
bool releaseBlock(unsigned Threads) {
  std::set<int> Lines;
  for (unsigned I = 0; I < Threads; ++I) {
    Fiber &Thread = Fibers[I];
    if (Thread.Status != State::AtBlockBarrier)
      continue;
    Lines.insert(Thread.BarrierLine);
    Thread.Status = State::Ready;
    ++Thread.Now.BlockBarriers;
  }
  HasDiverged |= Lines.size() > 1;
  return !Lines.empty();
}

unsigned volume(dim3 Shape) { return Shape.x * Shape.y * Shape.z; }

dim3 placeIn(dim3 Shape, unsigned Index) {
  return {Index % Shape.x, Index / Shape.x % Shape.y,
          Index / Shape.x / Shape.y};
}

void runBlock(unsigned Block) {
  blockIdx = placeIn(gridDim, Block);
  unsigned Threads = volume(blockDim);
  while (Fibers.size() < Threads)
    Fibers.emplace_back();
  for (unsigned I = 0; I < Threads; ++I) {
    Fibers[I].Status = State::Ready;
    Fibers[I].Now = {Block, I, 0, 0};
  }
  do {
    for (unsigned I : inCurrentOrder(Threads)) {
      threadIdx = placeIn(blockDim, I);
      if (Fibers[I].Status == State::Ready)
        resume(Fibers[I]);
    }
  } while (releaseWarps(Threads) || releaseBlock(Threads));
}

} // namespace

Number::Number(double Value) : Held{Value, true} {}
Number::Number(Contents Held) : Held(Held) {}
Number::Number(const Number &Other) : Held(load(Other)) {}
Number &Number::operator=(const Number &Other) {
  store(*this, load(Other));
  return *this;
}
void Number::operator+=(const Number &Other) { *this = *this + Other; }
void Number::operator++(int) { *this += 1; }
Number::operator int() const { return use(load(*this)); }

Number operator+(const Number &Left, const Number &Right) {
  return combine(Left, Right, std::plus<>());
}
Number operator*(const Number &Left, const Number &Right) {
  return combine(Left, Right, std::multiplies<>());
}
Number operator/(const Number &Left, const Number &Right) {
  return combine(Left, Right, std::divides<>());
}
bool operator>(const Number &Left, const Number &Right) {
  return use(load(Left)) > use(load(Right));
}

void atomicAdd(Number *Sum, const Number &Term) {
  Contents New = (Number(Sum->Held) + Term).Held;
  if (Shadow *Of = watchedShadow(*Sum)) {
    conflictWith(Of->Reads);
    conflictWith(Of->Writes);
    Of->Atomics.push_back({Running->Now});
  }
  put(*Sum, New);
}

void __syncthreads(int Line) {
  Running->BarrierLine = Line;
  suspend(State::AtBlockBarrier);
}

void __syncwarp() { suspend(State::AtWarpBarrier); }

Number *sharedAt(int Line, size_t Bytes) {
  auto Entry = SharedObjects.try_emplace(Line, Bytes, Space::Shared).first;
  return Entry->second.start();
}

Number *dynamicShared() { return SharedObjects.at(DynamicSharedLine).start(); }

void Launch::run(const std::function<void()> &Kernel) const {
  if (volume(Grid) > MostElements)
    exit(EXIT_FAILURE);
  ++Launches;
  CurrentKernel = &Kernel;
  gridDim = Grid;
  blockDim = Block;
  for (unsigned Index : inCurrentOrder(volume(Grid))) {
    HasLaunched = true;
    SharedObjects.clear();
    sharedAt(DynamicSharedLine, SharedBytes);
    runBlock(Index);
  }
}

Number *malloc(size_t Bytes) {
  return Allocations.emplace_back(Bytes, Space::Host).start();
}

cudaError_t cudaMallocHost(Number **Result, size_t Bytes) {
  *Result = malloc(Bytes);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void *Result, size_t Bytes) {
  *static_cast<Number **>(Result) =
      Allocations.emplace_back(Bytes, Space::Global).start();
  return cudaSuccess;
}

cudaError_t cudaMemset(Number *Target, int Value, size_t Bytes) {
  std::fill_n(Target, Bytes / sizeof(Number), Number(Value));
  return cudaSuccess;
}

cudaError_t cudaMemcpy(Number *Target, const Number *Source, size_t Bytes,
                       cudaMemcpyKind) {
  for (size_t I = 0; I < Bytes / sizeof(Number); ++I)
    Target[I] = use(load(Source[I]));
  return cudaSuccess;
}

} // namespace emulation

int main(int, char **Arguments) {
  using namespace emulation;
  for (std::string Line; std::getline(std::cin, Line);)
    for (Order Next : {Order::Rising, Order::Falling, Order::Shuffled}) {
      CurrentOrder = Next;
      runProgram(Arguments[1], Line);
      Allocations.clear();
    }
  for (auto [HasHappened, Names] :
       {std::pair{HasRaced, "missing-barrier data-race"},
        {HasDiverged, "divergent-barrier"},
        {HasUsedUnset, "uninitialised-memory"},
        {HasStrayed, "out-of-bounds"},
        {HasLaunched, "launched"}})
    if (HasHappened)
      std::cout << Names << '\n';
}
