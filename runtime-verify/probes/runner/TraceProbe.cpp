#include "runtime-verify/probes/runner/Arrivals.h"
#include "runtime-verify/probes/runner/Probes.h"
#include "runtime-verify/probes/runner/Races.h"

#include <algorithm>
#include <set>

namespace cudamem {
namespace {

constexpr uint32_t TraceCapacity = 1 << 16;
/// The first 20,000 requests show a block's reuse well enough.
constexpr uint32_t ReuseCapacity = 20'000;
/// A count is exact up to this many requests of one instruction.
constexpr uint32_t UnsampledRequests = 64;
constexpr uint64_t TraceNanoseconds = 500'000'000;
constexpr uint32_t MostThreads = 1024;
constexpr int64_t SpareBytes = 1 << 30, SpareMargin = 16 << 20;

/// The block that the probe's \p Field names, or the nearest that \p L has.
Numbers blockIn(const Gpu &G, const Launch &L, const std::string &Field) {
  Numbers Block = parseNumbers(G.Probe.text(Field), 3);
  for (size_t Axis = 0; Axis < 3; ++Axis)
    Block[Axis] = std::min(Block[Axis], L.Grid[Axis] - 1);
  return Block;
}

/// The witness's block, then others spread over the grid. They run apart, so
/// that a fault in the others leaves the first one's records.
std::vector<std::vector<Numbers>> chooseBlocks(const Gpu &G, const Launch &L) {
  Numbers First = blockIn(G, L, "blockIndex");
  std::set<Numbers> Others;
  constexpr int64_t Last = MaxTracedBlocks - 1;
  for (int64_t Step = 0; Step <= Last; ++Step)
    Others.insert({(L.Grid[0] - 1) * Step / Last, (L.Grid[1] - 1) * Step / Last,
                   (L.Grid[2] - 1) * Step / Last});
  Others.erase(First);
  if (Others.empty() || G.Probe.text("action") != "count")
    return {{First}};
  return {{First}, {Others.begin(), Others.end()}};
}

class Tracer {
public:
  explicit Tracer(Gpu &G)
      : G(G), Action(G.Probe.text("action")),
        Sites(G.W.results(G.Probe.text("id"), "site")) {
    CUmodule Module = G.loadModule(G.Probe.text("id") + ".traced");
    Kernel = G.function(Module, G.result("kernel").text("name"));
    G.check(DRIVER(cuModuleGetGlobal)(&State, nullptr, Module, "CudamemTrace"),
            "loading the kernel");
    Entries = G.allocate(TraceCapacity * sizeof(TraceEntry));
    Counts = G.allocate((MostThreads + Sites.size()) * sizeof(uint32_t));
    if (!G.result("loaded-pointers").Tag.empty()) {
      int64_t Bytes = std::min(SpareBytes, G.memoryBudget() / 2) & -SpareMargin;
      Spare = G.allocate(Bytes + SpareMargin) + SpareMargin;
    }
  }

  /// \p Run numbers the launches; the second try, on ones, is -1.
  void trace(const Launch &L, int64_t Run) {
    if (Action == "race")
      return traceRace(L, Run);
    for (const std::vector<Numbers> &Blocks : chooseBlocks(G, L)) {
      bool IsCutShort = false;
      Trace T;
      for (const TraceEntry &Entry : record(L, Blocks, IsCutShort))
        addRequest(T, Entry, L);
      for (Record &R : summarise(T, L, IsCutShort))
        G.report(R.add("run", Run));
      reportTraced(L, Run, IsCutShort, Blocks.size());
    }
  }

private:
  template <class T> static T *devicePointer(CUdeviceptr Address) {
    return reinterpret_cast<T *>(Address); // NOLINT(performance-no-int-to-ptr)
  }

  void reportTraced(const Launch &L, int64_t Run, bool IsCutShort,
                    int64_t Blocks) const {
    G.report(
        Record("traced")
            .add("run", Run)
            .add("cutShort", IsCutShort)
            .add("blocksLeft", L.Grid[0] * L.Grid[1] * L.Grid[2] - Blocks));
  }

  std::optional<UnsetParts> unsetAtStart(const Launch &L) const {
    if (G.Probe.has("accessedBuffer"))
      return L.Buffers.at(G.Probe.number("accessedBuffer")).Unset;
    return UnsetParts{true, {INT64_MIN, INT64_MAX}};
  }

  std::vector<Record> summarise(const Trace &T, const Launch &L,
                                bool IsCutShort) const {
    if (Action == "arrivals")
      return summariseArrivals(T, L.Block[0] * L.Block[1] * L.Block[2],
                               IsCutShort);
    if (Action == "unset")
      return {summariseUnsetReads(T, unsetAtStart(L))};
    return Action == "count"       ? summarisePatterns(T)
           : Action == "bounds"    ? summariseExtents(T)
           : Action == "alignment" ? summariseAlignment(T)
           : Action == "lanes"     ? summariseLanes(T, G.Probe)
                                   : summariseReuse(T);
  }

  /// One block runs after the other, which is an order that a GPU may choose.
  void traceRace(const Launch &L, int64_t Run) {
    std::set<Numbers> Blocks{blockIn(G, L, "blockIndex"),
                             blockIn(G, L, "otherBlockIndex")};
    Trace T;
    bool IsCutShort = false;
    unsigned Number = 0;
    for (const Numbers &Block : Blocks) {
      for (const TraceEntry &Entry : record(L, {Block}, IsCutShort))
        addRequest(T, Entry, L, Number);
      ++Number;
    }
    G.report(summariseRaces(T, G.Probe.text("between")).add("run", Run));
    reportTraced(L, Run, IsCutShort, Number);
  }

  std::vector<TraceEntry> record(Launch L, const std::vector<Numbers> &Blocks,
                                 bool &IsCutShort) {
    TraceState S = {};
    S.Entries = devicePointer<TraceEntry>(Entries);
    S.Barriers = devicePointer<uint32_t>(Counts);
    S.Requests = S.Barriers + MostThreads;
    S.Capacity = Action == "reuse" ? ReuseCapacity : TraceCapacity;
    S.Unsampled = Action == "count" ? UnsampledRequests : UINT32_MAX;
    S.Spare = Spare;
    S.Nanoseconds = TraceNanoseconds;
    std::copy(L.Grid.begin(), L.Grid.end(), S.Grid);
    L.Grid = {0, 1, 1};
    for (const Numbers &Block : Blocks)
      std::copy(Block.begin(), Block.end(), S.Blocks[L.Grid[0]++]);
    // With all the shared memory there is, an overrun is recorded and no fault.
    L.SharedBytes =
        describeGpu().number("sharedPerBlock") -
        functionAttribute(Kernel, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    optIn(Kernel, L.SharedBytes);
    DRIVER(cuMemsetD32)(Counts, 0, MostThreads + Sites.size());
    DRIVER(cuMemcpyHtoD)(State, &S, sizeof S);
    G.check(L.start(Kernel), "the launch");
    G.check(DRIVER(cuMemcpyDtoH)(&S, State, sizeof S), "the kernel");
    IsCutShort |= S.CutShort != 0;
    std::vector<TraceEntry> Recorded(std::min(S.Count, S.Capacity));
    DRIVER(cuMemcpyDtoH)(Recorded.data(), Entries,
                         Recorded.size() * sizeof(TraceEntry));
    return Recorded;
  }

  /// Leaves out the requests to other spaces and other buffers.
  void addRequest(Trace &T, const TraceEntry &Entry, const Launch &L,
                  unsigned Block = 0) const {
    const Record &Site = Sites.at(Entry.Site);
    TracedRequest R{Entry,
                    &Site,
                    Site.text("variable"),
                    int64_t(Entry.Variable),
                    Site.number("variableBytes"),
                    Block};
    if (Site.has("sync") || Action == "arrivals")
      return T.push_back(std::move(R));
    if (Entry.Space != static_cast<TraceSpace>(G.Probe.number("space")))
      return;
    if (Entry.Space == TraceSpace::Shared && !R.ObjectBytes)
      R.ObjectBytes = L.SharedBytes;
    uint64_t Address = Entry.Addresses[__builtin_ctz(Entry.Active)];
    for (size_t Index = 0; Index < L.Buffers.size(); ++Index) {
      const LaunchBuffer &B = L.Buffers[Index];
      if (Address < B.Begin || Address >= B.End)
        continue;
      R.Object = std::to_string(Index);
      R.Origin = B.Address;
      R.ObjectBytes = B.Bytes;
    }
    // On another line, only its addresses show that it is the flagged access.
    if ((G.Probe.has("expectsFault") || Action == "unset") &&
        !Site.number("first") && !Site.number("stores") &&
        !repeatsWitness(R, G.Probe))
      return;
    std::string Wanted = G.Probe.text("accessedBuffer");
    // A loaded pointer does not show which buffer it stands for.
    if (Wanted.empty() || Wanted == R.Object || (Spare && R.Object.empty()))
      T.push_back(std::move(R));
  }

  Gpu &G;
  std::string Action;
  std::vector<Record> Sites;
  CUfunction Kernel = nullptr;
  CUdeviceptr State = 0, Entries = 0, Counts = 0, Spare = 0;
};

bool reachedAccess(const Gpu &G) {
  std::vector<Record> Sites = G.W.results(G.Probe.text("id"), "site");
  std::vector<Record> Made = G.W.results(G.Probe.text("id"), "requests");
  return std::any_of(Made.begin(), Made.end(), [&](const Record &R) {
    return Sites.at(R.number("site")).number("first");
  });
}

bool sawRace(const Gpu &G) { return !G.result("race").Tag.empty(); }

/// Zeros fail most tests of data and flags. Ones pass many, and are still small
/// enough to be indices.
void setToOnes(const Gpu &G, Launch &L) {
  for (const LaunchBuffer &B : L.Buffers)
    DRIVER(cuMemsetD32)(B.Begin, 1, (B.End - B.Begin) / sizeof(uint32_t));
  if (G.result("observed").Tag.empty())
    for (const std::string &Switch : G.Probe.all("switch")) {
      Numbers At = parseNumbers(Switch, 2);
      L.Arguments.at(At[0]).at(At[1]) = 1;
    }
}

/// The analysis leaves out of a buffer's reach the addresses that it knows only
/// in part.
void extendToWitness(const Gpu &G, Launch &L) {
  if (!G.Probe.has("accessedBuffer"))
    return;
  LaunchBuffer &B = L.Buffers.at(G.Probe.number("accessedBuffer"));
  Numbers Offsets = parseNumbers(G.Probe.text("lanes"), TraceLanes);
  for (unsigned Lane = 0; Lane < TraceLanes; ++Lane)
    if (G.Probe.number("active") >> Lane & 1) {
      B.Lowest = std::min(B.Lowest, Offsets[Lane]);
      B.Highest = std::max(B.Highest, Offsets[Lane] + G.Probe.number("width"));
    }
}

} // namespace

void traceKernel(Gpu &G) {
  std::vector<Launch> Launches = observedLaunches(G);
  if (Launches.empty())
    Launches.push_back(witnessLaunch(G));
  Tracer Instrumented(G);
  for (size_t Run = 0; Run < Launches.size(); ++Run) {
    if (G.Probe.has("expectsFault")) {
      extendToWitness(G, Launches[Run]);
      Launches[Run].leaveLargeBuffersUnbacked();
    }
    Launches[Run].allocateBuffers(G);
    Instrumented.trace(Launches[Run], Run);
  }
  auto RetryUnless = [&](bool (*HasShown)(const Gpu &)) {
    if (HasShown(G))
      return;
    setToOnes(G, Launches[0]);
    Instrumented.trace(Launches[0], -1);
    if (HasShown(G))
      G.report(Record("ones"));
  };
  if (G.Probe.has("between") && !G.result("data-branches").Tag.empty())
    RetryUnless(sawRace);
  if (G.Probe.text("action") != "count")
    return;
  RetryUnless(reachedAccess);
  timeAccess(G, Launches[0]);
}

} // namespace cudamem
