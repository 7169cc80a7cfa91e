#include "runtime-verify/probes/device/Replay.h"
#include "runtime-verify/probes/runner/Probes.h"
#include "runtime-verify/probes/runner/Summaries.h"

#include <algorithm>
#include <map>

namespace cudamem {
namespace {

constexpr int64_t ReplayThreads = 256;
/// Enough blocks to fill any GPU, and for even the ideal pattern in global
/// memory to outgrow the cache.
constexpr int64_t ReplayBlocks = 2048, OnChipReplayBlocks = 8192;
constexpr int64_t MaxReplayWidth = 16;
/// Assumed grids may be too large to run whole.
constexpr double MaxTimedThreads = 1 << 30;

/// The witness's request if the kernel made it, or else the flagged line's most
/// frequent one.
Record chooseRequest(const Gpu &G, const std::vector<Record> &Sites) {
  Numbers Lanes = parseNumbers(G.Probe.text("lanes"), TraceLanes);
  std::vector<uint64_t> Addresses(Lanes.begin(), Lanes.end());
  Numbers Witness = patternOf(Addresses.data(), G.Probe.number("active"));
  Record Best;
  std::pair<bool, int64_t> BestRank;
  for (const Record &R : G.W.results(G.Probe.text("id"), "requests")) {
    bool IsFlagged = Sites.at(R.number("site")).number("first");
    std::pair Rank(parseNumbers(R.text("offsets")) == Witness,
                   IsFlagged ? R.number("count") : 0);
    if (Rank > BestRank) {
      Best = R;
      BestRank = Rank;
    }
  }
  return Best;
}

/// Packs the lines that the lanes touch, which keeps their sectors and banks.
void setOffsets(ReplayRequest &R, const Numbers &Offsets) {
  std::map<int64_t, uint32_t> Lines;
  for (unsigned Lane = 0; Lane < TraceLanes; ++Lane)
    R.Offsets[Lane] =
        Lines.emplace(Offsets[Lane] / ReplayLineBytes, Lines.size())
                .first->second *
            ReplayLineBytes +
        Offsets[Lane] % ReplayLineBytes;
  R.Footprint = Lines.size() * ReplayLineBytes;
}

Numbers idealOffsets(const ReplayRequest &R) {
  Numbers Offsets(TraceLanes);
  int64_t Next = 0;
  for (unsigned Lane = 0; Lane < TraceLanes; ++Lane)
    if (R.Space != TraceSpace::Constant && (R.Active >> Lane & 1))
      Offsets[Lane] = R.Width * Next++;
  return Offsets;
}

void timePattern(Gpu &G) {
  std::vector<Record> Sites = G.W.results(G.Probe.text("id"), "site");
  Record Chosen = chooseRequest(G, Sites);
  if (Chosen.Tag.empty())
    return;
  ReplayRequest Recorded = {};
  Recorded.Space = static_cast<TraceSpace>(G.Probe.number("space"));
  Recorded.Width =
      std::min(Sites[Chosen.number("site")].number("width"), MaxReplayWidth);
  Recorded.IsStore = G.Probe.text("firstOperation") != "load";
  Recorded.Active = Chosen.number("active");
  setOffsets(Recorded, parseNumbers(Chosen.text("offsets"), TraceLanes));
  ReplayRequest Ideal = Recorded;
  setOffsets(Ideal, idealOffsets(Ideal));

  int64_t Blocks = OnChipReplayBlocks, Bytes = 1;
  if (Recorded.Space == TraceSpace::Global) {
    int64_t BlockBytes = ReplayThreads / TraceLanes * ReplayRounds *
                         std::max(Recorded.Footprint, Ideal.Footprint);
    Blocks = std::min(ReplayBlocks, G.memoryBudget() / BlockBytes / 2);
    Bytes = Blocks * BlockBytes;
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Recorded.Memory = Ideal.Memory = reinterpret_cast<char *>(G.allocate(Bytes));
  CUfunction Kernel = G.function(G.loadModule("replay"), "replay");
  auto Time = [&](const ReplayRequest &R) {
    const char *Begin = reinterpret_cast<const char *>(&R);
    Launch L{{Blocks, 1, 1},
             {ReplayThreads, 1, 1},
             TraceLanes * ReplayLineBytes,
             {{Begin, Begin + sizeof R}}};
    return G.nanoseconds([&] { G.check(L.start(Kernel), "timing"); });
  };
  Chosen.Tag = "pattern-times";
  G.report(Chosen.add("recorded", Time(Recorded)).add("ideal", Time(Ideal)));
}

} // namespace

void timeAccess(Gpu &G, Launch &L) {
  double Threads = 1;
  for (size_t Axis = 0; Axis < 3; ++Axis)
    Threads *= double(L.Grid[Axis] * L.Block[Axis]);
  if (G.result("fixed").Tag.empty() || Threads > MaxTimedThreads)
    return timePattern(G);
  compareWithFix(G, L);
}

} // namespace cudamem
