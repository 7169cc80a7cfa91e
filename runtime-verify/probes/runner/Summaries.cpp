#include "runtime-verify/probes/runner/Summaries.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace cudamem {
namespace {

constexpr int64_t LineBytes = 128;

} // namespace

Numbers patternOf(const uint64_t *Addresses, uint32_t Active) {
  int64_t Lowest = INT64_MAX;
  forEachLane(Active, [&](unsigned Lane) {
    Lowest = std::min<int64_t>(Lowest, Addresses[Lane]);
  });
  Numbers Offsets(TraceLanes);
  forEachLane(Active, [&](unsigned Lane) {
    Offsets[Lane] = Addresses[Lane] - (Lowest & -LineBytes);
  });
  return Offsets;
}

bool repeatsWitness(const TracedRequest &R, const Record &Probe) {
  if (R.Entry.Warp != Probe.number("warp") ||
      R.Entry.Width != Probe.number("width") ||
      R.Entry.Active != Probe.number("active"))
    return false;
  Numbers Offsets = parseNumbers(Probe.text("lanes"), TraceLanes);
  bool Repeats = true;
  forEachLane(R.Entry.Active, [&](unsigned Lane) {
    Repeats &= int64_t(R.Entry.Addresses[Lane] - R.Origin) == Offsets[Lane];
  });
  return Repeats;
}

std::vector<Record> summarisePatterns(const Trace &T) {
  std::map<std::tuple<uint32_t, uint32_t, Numbers>, int64_t> Counts;
  for (const TracedRequest &R : T)
    Counts[{R.Entry.Site, R.Entry.Active,
            patternOf(R.Entry.Addresses, R.Entry.Active)}] += R.Entry.Weight;
  std::vector<Record> Records;
  Records.reserve(Counts.size());
  for (const auto &[Key, Count] : Counts)
    Records.push_back(Record("requests")
                          .add("site", std::get<0>(Key))
                          .add("count", Count)
                          .add("active", std::get<1>(Key))
                          .add("offsets", std::get<2>(Key)));
  return Records;
}

std::vector<Record> summariseExtents(const Trace &T) {
  struct Extent {
    int64_t Begin = INT64_MAX, End = INT64_MIN, Bytes = 0;
    bool DependsOnMemory = false;
  };
  std::map<std::string, Extent> Extents;
  for (const TracedRequest &R : T) {
    Extent &E = Extents[R.Object];
    E.Bytes = R.ObjectBytes;
    E.DependsOnMemory |= R.Site->number("dependsOnMemory") != 0;
    forEachLane(R.Entry.Active, [&](unsigned Lane) {
      int64_t Offset = R.Entry.Addresses[Lane] - R.Origin;
      E.Begin = std::min(E.Begin, Offset);
      E.End = std::max(E.End, Offset + R.Entry.Width);
    });
  }
  std::vector<Record> Records;
  for (const auto &[Object, E] : Extents)
    if (!Object.empty())
      Records.push_back(Record("extent")
                            .add("begin", E.Begin)
                            .add("end", E.End)
                            .add("bytes", E.Bytes)
                            .add("dependsOnMemory", E.DependsOnMemory));
  return Records;
}

std::vector<Record> summariseAlignment(const Trace &T) {
  uint32_t Widest = 0;
  bool StartsOff = false, DependsOnMemory = false;
  for (const TracedRequest &R : T) {
    uint32_t Width = R.Entry.Width;
    uint64_t Remainder = 0;
    forEachLane(R.Entry.Active, [&](unsigned Lane) {
      if (!Remainder)
        Remainder = R.Entry.Addresses[Lane] % Width;
    });
    if (Remainder)
      return {
          Record("misaligned").add("width", Width).add("remainder", Remainder)};
    Widest = std::max(Widest, Width);
    StartsOff |= R.Origin % Width != 0;
    DependsOnMemory |= R.Site->number("dependsOnMemory") != 0;
  }
  if (T.empty())
    return {};
  return {Record("aligned")
              .add("width", Widest)
              .add("startsOff", StartsOff)
              .add("dependsOnMemory", DependsOnMemory)};
}

std::vector<Record> summariseLanes(const Trace &T, const Record &Probe) {
  Numbers Offsets = parseNumbers(Probe.text("lanes"), TraceLanes);
  int64_t Warp = Probe.number("warp"), Width = Probe.number("width");
  uint32_t Active = Probe.number("active");
  uint32_t Made = 0, Matched = 0, Unwrapped = 0;
  bool DependsOnMemory = false;
  for (const TracedRequest &R : T) {
    if (R.Entry.Warp != Warp || R.Object.empty())
      continue;
    Made |= R.Entry.Active & Active;
    DependsOnMemory |= R.Site->number("dependsOnMemory") != 0;
    // The compiler may have split the access, or merged it with its neighbours.
    auto Overlaps = [&](int64_t Distance) {
      return Distance < Width && Distance + R.Entry.Width > 0;
    };
    forEachLane(R.Entry.Active & Active, [&](unsigned Lane) {
      int64_t Distance = R.Entry.Addresses[Lane] - R.Origin - Offsets[Lane];
      if (Overlaps(Distance))
        Matched |= 1U << Lane;
      else if (Overlaps(int32_t(Distance)))
        Unwrapped |= 1U << Lane;
    });
  }
  if (!Made)
    return {};
  return {Record("lanes")
              .add("made", Made)
              .add("matched", Matched)
              .add("unwrapped", Unwrapped)
              .add("dependsOnMemory", DependsOnMemory)};
}

std::vector<Record> summariseReuse(const Trace &T) {
  std::map<std::string, std::pair<int64_t, std::set<uint64_t>>> Reads;
  for (const TracedRequest &R : T) {
    auto &OfObject = Reads[R.Object];
    forEachLane(R.Entry.Active, [&](unsigned Lane) {
      ++OfObject.first;
      OfObject.second.insert(R.Entry.Addresses[Lane]);
    });
  }
  std::vector<Record> Records;
  Records.reserve(Reads.size());
  for (const auto &Entry : Reads)
    Records.push_back(Record("reuse")
                          .add("reads", Entry.second.first)
                          .add("distinct", Entry.second.second.size()));
  return Records;
}

} // namespace cudamem
