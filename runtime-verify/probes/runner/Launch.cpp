#include "runtime-verify/probes/runner/Launch.h"

#include "runtime-verify/probes/device/Trace.h"
#include "runtime-verify/probes/runner/Kernels.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace cudamem {
namespace {

constexpr size_t MaxObservedLaunches = 6;
/// Blocks that the analysis did not sample may reach further than it saw.
constexpr int64_t RoomAround = 16 << 20, RoomWhenUnknown = 256 << 20;
constexpr int64_t AllocationAlignment = 256;
/// Smaller buffers get memory, so that the kernel reads back what it writes.
constexpr int64_t LargeBufferBytes = 1 << 30;

/// How far from the start of \p B the kernel is known to go through \p P.
int64_t reachOf(const LaunchBuffer &B, const LaunchPointer &P) {
  return std::max({B.Bytes, B.Highest, P.Displacement});
}

/// The plan and the observer name these fields alike.
Launch readLaunch(const Record &R, const Numbers &ParameterBytes) {
  Launch L{parseNumbers(R.text("grid"), 3), parseNumbers(R.text("block"), 3),
           R.number("shared")};
  for (const std::string &Text : R.all("argument")) {
    Numbers Bytes = parseNumbers(Text, ParameterBytes[L.Arguments.size()]);
    L.Arguments.emplace_back(Bytes.begin(), Bytes.end());
  }
  return L;
}

Numbers parameterBytes(const Gpu &G) {
  return parseNumbers(G.result("kernel").text("parameters"));
}

/// Buffers keep the numbers that they have in the witness.
void addObservedPointer(Launch &L, const Launch &Witness, const Numbers &Seen) {
  LaunchPointer Pointer{Seen[0], Seen[1], int64_t(L.Buffers.size()),
                        Seen[2] - Seen[3]};
  for (const LaunchPointer &P : Witness.Pointers)
    if (P.Argument == Pointer.Argument && P.Offset == Pointer.Offset)
      Pointer.Buffer = P.Buffer;
  L.Buffers.resize(std::max<size_t>(L.Buffers.size(), Pointer.Buffer + 1));
  L.Buffers[Pointer.Buffer].Bytes =
      std::max(L.Buffers[Pointer.Buffer].Bytes, Seen[4]);
  std::memset(&L.Arguments[Pointer.Argument][Pointer.Offset], 0, 8);
  L.Pointers.push_back(Pointer);
}

void addUnsetParts(Launch &L, const Numbers &Seen) {
  for (const LaunchPointer &P : L.Pointers)
    if (P.Argument == Seen[0] && P.Offset == Seen[1])
      L.Buffers[P.Buffer].Unset = {Seen[2] != 0,
                                   {Seen.begin() + 3, Seen.end()}};
}

} // namespace

void Launch::leaveLargeBuffersUnbacked() {
  for (const LaunchPointer &P : Pointers) {
    LaunchBuffer &B = Buffers.at(P.Buffer);
    if (reachOf(B, P) - std::min(B.Lowest, P.Displacement) < LargeBufferBytes)
      continue;
    B.Begin = UnbackedBegin + P.Buffer * UnbackedSpan;
    B.Address = B.Begin + UnbackedSpan / 2;
    B.End = B.Begin + UnbackedSpan;
  }
}

void Launch::allocateBuffers(Gpu &G, bool FromPool) {
  int64_t Share = G.memoryBudget() / int64_t(Buffers.size() + 1);
  for (const LaunchPointer &P : Pointers) {
    LaunchBuffer &B = Buffers.at(P.Buffer);
    if (!B.Address) {
      int64_t Before = (RoomAround - std::min<int64_t>(B.Lowest, 0)) /
                       AllocationAlignment * AllocationAlignment;
      int64_t Needed = Before + reachOf(B, P) + RoomAround;
      int64_t Wanted = B.Bytes ? Needed : std::max(4 * Needed, RoomWhenUnknown);
      int64_t Bytes = std::max(Needed, std::min(Wanted, Share));
      B.Begin = G.allocate(Bytes, FromPool);
      B.Address = B.Begin + Before;
      B.End = B.Begin + Bytes;
    }
    CUdeviceptr Address = B.Address + P.Displacement;
    std::memcpy(&Arguments[P.Argument][P.Offset], &Address, sizeof Address);
  }
}

CUresult Launch::start(CUfunction Kernel, CUstream Stream) {
  std::vector<void *> Values;
  Values.reserve(Arguments.size());
  for (std::vector<char> &Bytes : Arguments)
    Values.push_back(Bytes.data());
  return DRIVER(cuLaunchKernel)(Kernel, Grid[0], Grid[1], Grid[2], Block[0],
                                Block[1], Block[2], SharedBytes, Stream,
                                Values.data(), nullptr);
}

Launch witnessLaunch(const Gpu &G) {
  Numbers Sizes = parameterBytes(G);
  if (G.Probe.all("argument").size() != Sizes.size())
    G.fail("the kernel's arguments are not known");
  Launch L = readLaunch(G.Probe, Sizes);
  for (const std::string &Text : G.Probe.all("pointer")) {
    Numbers N = parseNumbers(Text, 4);
    L.Pointers.push_back({N[0], N[1], N[2], N[3]});
  }
  for (const std::string &Text : G.Probe.all("buffer")) {
    Numbers N = parseNumbers(Text, 5);
    L.Buffers.push_back({N[0], N[1], N[2], N[3], N[4] != 0});
  }
  return L;
}

std::vector<Launch> observedLaunches(const Gpu &G) {
  Launch Witness = witnessLaunch(G);
  std::string Kernel = demangle(G.result("kernel").text("name"));
  std::vector<Launch> Launches;
  Numbers Sizes = parameterBytes(G);
  std::set<std::string> Distinct;
  for (const Record &Event : G.W.results(G.Probe.text("program"), "launch")) {
    if (Event.text("status") != "CUDA_SUCCESS" ||
        demangle(Event.text("kernel")) != Kernel ||
        Event.all("argument").size() != Sizes.size())
      continue;
    Launch L = readLaunch(Event, Sizes);
    for (const LaunchBuffer &B : Witness.Buffers)
      L.Buffers.push_back({0, 0, 0, B.NumberBytes, B.HoldsReals});
    for (const char *Space : {"device", "managed", "pinned"})
      for (const std::string &Text : Event.all(Space))
        addObservedPointer(L, Witness, parseNumbers(Text, 6));
    for (const std::string &Text : Event.all("unset"))
      addUnsetParts(L, parseNumbers(Text, 3));
    Record Summary;
    if (size_t Read = G.Probe.number("accessedBuffer");
        Read < L.Buffers.size() && L.Buffers[Read].Unset)
      Summary.add("unset", L.Buffers[Read].Unset->Bounds);
    Summary.add("grid", L.Grid).add("block", L.Block);
    for (const std::vector<char> &Bytes : L.Arguments)
      Summary.add("argument", std::string(Bytes.begin(), Bytes.end()));
    if (Distinct.insert(Summary.line()).second &&
        Launches.size() < MaxObservedLaunches)
      Launches.push_back(std::move(L));
  }
  if (!Launches.empty())
    G.report(Record("observed")
                 .add("distinct", Distinct.size())
                 .add("repeated", Launches.size()));
  return Launches;
}

CUresult optIn(CUfunction Kernel, int64_t Bytes) {
  return DRIVER(cuFuncSetAttribute)(
      Kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
      int(std::min<int64_t>(Bytes, INT32_MAX)));
}

int functionAttribute(CUfunction Kernel, CUfunction_attribute Name) {
  int Value = 0;
  DRIVER(cuFuncGetAttribute)(&Value, Name, Kernel);
  return Value;
}

} // namespace cudamem
