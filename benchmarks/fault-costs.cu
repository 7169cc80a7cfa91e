// Measures what each performance fault costs on this machine's GPU, against the
// same work done well. The levels of the checks rest on these figures.
//
//   nvcc -O2 -std=c++17 -arch=native benchmarks/fault-costs.cu && ./a.out

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace {

constexpr int Threads = 256, Blocks = 4096, Rounds = 1024, Tile = 32;

void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "fault-costs: %s\n", cudaGetErrorString(Status));
  std::exit(1);
}

/// Wall time until the device is idle: the median of 15 runs after 3 more.
template <class Work> double microseconds(Work Run) {
  std::vector<double> Times;
  for (int Turn = -3; Turn < 15; ++Turn) {
    auto Start = std::chrono::steady_clock::now();
    Run();
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
    std::chrono::duration<double, std::micro> Took =
        std::chrono::steady_clock::now() - Start;
    if (Turn >= 0)
      Times.push_back(Took.count());
  }
  std::sort(Times.begin(), Times.end());
  return Times[Times.size() / 2];
}

template <class Faulty, class Fixed>
void compare(const std::string &What, Faulty Bad, Fixed Good) {
  double Slow = microseconds(Bad), Fast = microseconds(Good);
  std::printf("%-62s %9.1f us %9.1f us %7.2fx\n", What.c_str(), Slow, Fast,
              Slow / Fast);
}

std::string kibibytes(size_t Bytes) {
  return std::to_string(Bytes >> 10) + " KiB";
}

__global__ void increment(float *Values) {
  Values[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

void managedPingPong(float *Device, float *Pinned, size_t Bytes) {
  float *Managed = nullptr;
  check(cudaMallocManaged(&Managed, Bytes));
  size_t Count = Bytes / sizeof(float);
  auto Touch = [&](float *Values) {
    for (size_t I = 0; I < Count; I += 16)
      Values[I] += 1;
  };
  auto Prefetch = [&](cudaMemLocationType Where) {
    check(cudaMemPrefetchAsync(Managed, Bytes, {Where, 0}, 0));
  };
  auto Faulting = [&] {
    Touch(Managed);
    increment<<<Count / Threads, Threads>>>(Managed);
  };
  compare("managed ping-pong / prefetch, " + kibibytes(Bytes), Faulting, [&] {
    Touch(Managed);
    Prefetch(cudaMemLocationTypeDevice);
    increment<<<Count / Threads, Threads>>>(Managed);
    Prefetch(cudaMemLocationTypeHost);
  });
  compare("managed ping-pong / pinned copies, " + kibibytes(Bytes), Faulting,
          [&] {
            Touch(Pinned);
            check(cudaMemcpy(Device, Pinned, Bytes, cudaMemcpyDefault));
            increment<<<Count / Threads, Threads>>>(Device);
            check(cudaMemcpy(Pinned, Device, Bytes, cudaMemcpyDefault));
          });
  check(cudaFree(Managed));
}

/// \p Shift is 0, but the compiler cannot know; \p LaneStep spreads the lanes.
template <int Size, bool IsDynamic>
__global__ void accumulate(float *Out, int Steps, int Shift, int LaneStep) {
  float Sums[Size] = {};
  int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  float Value = Out[Thread];
  for (int Round = 0; Round < Steps / Size; ++Round) {
    int First = Shift * Round + LaneStep * Thread;
#pragma unroll
    for (int I = 0; I < Size; ++I) {
      float &Sum = Sums[IsDynamic ? (First + I) & (Size - 1) : I];
      Sum = Sum * Value + float(I);
    }
  }
#pragma unroll
  for (int I = 0; I < Size; ++I)
    Value += Sums[I];
  Out[Thread] = Value * 1e-9F;
}

template <int Size> void localArray(float *Out, int Steps) {
  for (int LaneStep : {0, 1})
    compare(
        "local array / registers, " + std::to_string(Size) + " floats, " +
            std::to_string(Steps) + " updates, " +
            (LaneStep ? "index by lane" : "one index"),
        [&] {
          accumulate<Size, true><<<Blocks, Threads>>>(Out, Steps, 0, LaneStep);
        },
        [&] {
          accumulate<Size, false><<<Blocks, Threads>>>(Out, Steps, 0, 0);
        });
}

__constant__ float Table[256];

__global__ void lookUp(float *Out, int Distinct, int Loads) {
  int Thread = blockIdx.x * blockDim.x + threadIdx.x;
  int Lane = Thread & (Distinct - 1);
  float Sum = Out[Thread];
  for (int Round = 0; Round < Loads; ++Round)
    Sum += Table[(Lane + Round) & 255];
  Out[Thread] = Sum;
}

void divergentConstant(float *Out) {
  for (int Loads : {Rounds, 1})
    for (int Distinct : {1, 2, 4, 8, 32}) {
      // A single load needs more threads to outlast the launch.
      int Grid = Loads == 1 ? Blocks * 16 : Blocks;
      compare(
          "constant, " + std::to_string(Distinct) + " addresses / 1, " +
              std::to_string(Loads) + " loads a thread",
          [&] { lookUp<<<Grid, Threads>>>(Out, Distinct, Loads); },
          [&] { lookUp<<<Grid, Threads>>>(Out, 1, Loads); });
    }
}

void transfers(char *Device, char *Pinned, const char *Pageable) {
  for (size_t Bytes : {4 << 10, 1 << 20, 64 << 20}) {
    auto Upload = [&](const char *From) {
      check(cudaMemcpyAsync(Device, From, Bytes, cudaMemcpyDefault));
    };
    compare(
        "pageable upload / memset, " + kibibytes(Bytes),
        [&] { Upload(Pageable); },
        [&] { check(cudaMemset(Device, 1, Bytes)); });
    compare(
        "async upload, pageable / pinned, " + kibibytes(Bytes),
        [&] { Upload(Pageable); }, [&] { Upload(Pinned); });
  }
  for (size_t Piece : {64, 4 << 10, 64 << 10}) {
    auto Upload = [&](size_t Step) {
      for (size_t At = 0; At < 256 * Piece; At += Step)
        check(cudaMemcpy(Device + At, Pageable + At, Step, cudaMemcpyDefault));
    };
    compare(
        "256 uploads of " + std::to_string(Piece) + " bytes / one",
        [&] { Upload(Piece); }, [&] { Upload(256 * Piece); });
  }
}

__global__ void multiply(const float *A, const float *B, float *C, int N) {
  int Row = blockIdx.y * Tile + threadIdx.y;
  int Column = blockIdx.x * Tile + threadIdx.x;
  float Sum = 0;
  for (int K = 0; K < N; ++K)
    Sum += A[Row * N + K] * B[K * N + Column];
  C[Row * N + Column] = Sum;
}

__global__ void multiplyTiled(const float *A, const float *B, float *C, int N) {
  __shared__ float Left[Tile][Tile], Right[Tile][Tile];
  int X = threadIdx.x, Y = threadIdx.y;
  int Row = blockIdx.y * Tile + Y, Column = blockIdx.x * Tile + X;
  float Sum = 0;
  for (int Start = 0; Start < N; Start += Tile) {
    Left[Y][X] = A[Row * N + Start + X];
    Right[Y][X] = B[(Start + Y) * N + Column];
    __syncthreads();
    for (int K = 0; K < Tile; ++K)
      Sum += Left[Y][K] * Right[K][X];
    __syncthreads();
  }
  C[Row * N + Column] = Sum;
}

template <int Radius, bool IsTiled>
__global__ void blur(const float *In, float *Out) {
  __shared__ float Window[Threads + 2 * Radius];
  const float *From = In + blockIdx.x * Threads;
  if (IsTiled) {
    for (int I = threadIdx.x; I < Threads + 2 * Radius; I += Threads)
      Window[I] = From[I];
    __syncthreads();
    From = Window;
  }
  float Sum = 0;
  for (int I = 0; I <= 2 * Radius; ++I)
    Sum += From[threadIdx.x + I];
  Out[blockIdx.x * Threads + threadIdx.x] = Sum;
}

template <int Radius> void stencil(const float *In, float *Out) {
  compare(
      "re-reads / shared tile, stencil of " + std::to_string(2 * Radius + 1),
      [&] { blur<Radius, false><<<Blocks * 8, Threads>>>(In, Out); },
      [&] { blur<Radius, true><<<Blocks * 8, Threads>>>(In, Out); });
}

void rereads(const float *In, float *Out) {
  constexpr int N = 2048;
  dim3 Grid(N / Tile, N / Tile), Block(Tile, Tile);
  compare(
      "re-reads / shared tile, 2048 x 2048 product",
      [&] { multiply<<<Grid, Block>>>(In, In + N * N, Out, N); },
      [&] { multiplyTiled<<<Grid, Block>>>(In, In + N * N, Out, N); });
  stencil<1>(In, Out);
  stencil<4>(In, Out);
  stencil<16>(In, Out);
}

} // namespace

int main() {
  constexpr size_t Bytes = 64 << 20;
  std::vector<float> Pageable(Bytes / sizeof(float));
  for (size_t I = 0; I < Pageable.size(); ++I)
    Pageable[I] = float(I % 251) / 251;
  float *In = nullptr, *Out = nullptr, *Pinned = nullptr;
  check(cudaMalloc(&In, Bytes));
  check(cudaMalloc(&Out, Bytes));
  check(cudaMallocHost(&Pinned, Bytes));
  for (float *To : {In, Out, Pinned})
    check(cudaMemcpy(To, Pageable.data(), Bytes, cudaMemcpyDefault));
  check(cudaMemcpyToSymbol(Table, Pageable.data(), sizeof Table));

  cudaDeviceProp Device;
  check(cudaGetDeviceProperties(&Device, 0));
  std::printf("%-62s %12s %12s %8s\n", Device.name, "faulty", "fixed", "cost");
  localArray<8>(Out, Rounds);
  localArray<64>(Out, Rounds);
  localArray<8>(Out, 8);
  divergentConstant(Out);
  rereads(In, Out);
  for (size_t Managed : {4 << 10, 256 << 10, 4 << 20})
    managedPingPong(Out, Pinned, Managed);
  transfers(reinterpret_cast<char *>(Out), reinterpret_cast<char *>(Pinned),
            reinterpret_cast<char *>(Pageable.data()));
}
