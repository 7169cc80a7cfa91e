// Runs a kernel and its fixed version on the same random data.

#include "runtime-verify/probes/runner/Numbers.h"
#include "runtime-verify/probes/runner/Probes.h"

#include <algorithm>

namespace cudamem {
namespace {

/// The numbers repeat after a prime count, which no row or tile is a multiple
/// of.
constexpr size_t RandomNumbers = 1'000'003;
/// Of each buffer. The host holds two copies.
constexpr int64_t MostComparedBytes = 1 << 30;

using Outputs = std::vector<std::vector<char>>;

void fillAtRandom(const Gpu &G, const Launch &L) {
  unsigned Seed = 0;
  for (const LaunchBuffer &B : L.Buffers) {
    std::vector<char> Bytes =
        randomNumbers({B.NumberBytes, B.HoldsReals}, RandomNumbers, ++Seed);
    for (CUdeviceptr At = B.Begin; At < B.End; At += Bytes.size())
      G.check(DRIVER(cuMemcpyHtoD)(At, Bytes.data(),
                                   std::min<size_t>(Bytes.size(), B.End - At)),
              "filling a buffer");
  }
}

Outputs outputsOf(const Gpu &G, Launch &L, CUfunction Kernel) {
  fillAtRandom(G, L);
  G.check(L.start(Kernel), "the launch");
  Outputs All;
  for (const LaunchBuffer &B : L.Buffers) {
    std::vector<char> &Bytes =
        All.emplace_back(std::min<int64_t>(B.End - B.Begin, MostComparedBytes));
    if (!Bytes.empty())
      G.check(DRIVER(cuMemcpyDtoH)(Bytes.data(), B.Begin, Bytes.size()),
              "the kernel");
  }
  return All;
}

bool agree(const Launch &L, const Outputs &A, const Outputs &B) {
  for (size_t Index = 0; Index < L.Buffers.size(); ++Index)
    if (!areAlike({L.Buffers[Index].NumberBytes, L.Buffers[Index].HoldsReals},
                  A[Index], B[Index]))
      return false;
  return true;
}
} // namespace

void compareWithFix(Gpu &G, Launch &L) {
  Launch Grown = L;
  Grown.SharedBytes +=
      (L.SharedBytes * G.Probe.number("sharedGrowthPercent") + 99) / 100;
  CUfunction Written = G.loadKernel();
  CUfunction Fixed = G.function(G.loadModule(G.Probe.text("id") + ".fixed"),
                                G.result("fixed").text("name"));
  optIn(Written, L.SharedBytes);
  optIn(Fixed, Grown.SharedBytes);

  Outputs Expected = outputsOf(G, L, Written);
  bool IsSame = agree(L, Expected, outputsOf(G, Grown, Fixed));
  bool Varies = !IsSame && !agree(L, Expected, outputsOf(G, L, Written));
  G.report(Record("outputs").add("same", IsSame).add("varies", Varies));

  auto Time = [&](Launch &Shapes, CUfunction Kernel) {
    fillAtRandom(G, Shapes);
    return G.nanoseconds([&] { G.check(Shapes.start(Kernel), "timing"); });
  };
  G.report(Record("kernel-times")
               .add("written", Time(L, Written))
               .add("fixed", Time(Grown, Fixed)));
}

} // namespace cudamem
