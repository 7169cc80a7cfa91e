#include "runtime-verify/probes/runner/UnsetReads.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace cudamem {
namespace {

/// A mark is one word. Less than a word of a wider read may be padding.
constexpr uint32_t WordBytes = 4;

bool covers(const UnsetParts &Unset, int64_t Begin, int64_t End) {
  for (size_t At = 0; At + 1 < Unset.Bounds.size(); At += 2)
    if (Unset.Bounds[At] <= Begin && End <= Unset.Bounds[At + 1])
      return true;
  return false;
}

/// What the block has stored to so far.
class StoredBytes {
public:
  void add(const TracedRequest &R) {
    Objects.insert(R.Object);
    if (R.Site->number("dependsOnMemory"))
      Scattered.insert(R.Object);
    forEachLane(R.Entry.Active, [&](unsigned Lane) {
      for (uint64_t At = 0; At < R.Entry.Width; ++At) {
        uint64_t Address = R.Entry.Addresses[Lane] + At;
        Bits[Address / 64] |= uint64_t(1) << Address % 64;
      }
    });
  }

  /// For an aligned word or a part of one.
  bool hasAny(uint64_t Address, uint32_t Bytes) const {
    auto Found = Bits.find(Address / 64);
    return Found != Bits.end() &&
           (Found->second >> Address % 64 & ((1U << Bytes) - 1));
  }
  bool mayBeIn(const TracedRequest &R) const { return mayHold(Objects, R); }
  /// With the program's data, a store might have gone anywhere in it.
  bool mayBeAnywhereIn(const TracedRequest &R) const {
    return mayHold(Scattered, R);
  }

private:
  /// An object with no name may be any.
  static bool mayHold(const std::set<std::string> &Names,
                      const TracedRequest &R) {
    return R.Object.empty() ? !Names.empty()
                            : Names.count(R.Object) || Names.count("");
  }

  std::unordered_map<uint64_t, uint64_t> Bits;
  std::set<std::string> Objects, Scattered;
};

/// Whether the program's own data would lead to the same answer for \p R.
bool isClearRead(const TracedRequest &R, const UnsetParts &Unset,
                 const StoredBytes &Stored) {
  if (R.Entry.Space == TraceSpace::Global && R.Object.empty())
    return false;
  if (R.Site->number("dependsOnMemory"))
    return !Stored.mayBeIn(R) &&
           covers(Unset, 0, R.ObjectBytes / WordBytes * WordBytes);
  return !Stored.mayBeAnywhereIn(R);
}

std::optional<Record> findUnsetRead(const TracedRequest &R,
                                    const UnsetParts &Unset,
                                    const StoredBytes &Stored) {
  std::optional<Record> Found;
  uint32_t Unit = std::min(R.Entry.Width, WordBytes);
  forEachLane(R.Entry.Active, [&](unsigned Lane) {
    for (uint32_t At = 0; At < R.Entry.Width && !Found; At += Unit) {
      uint64_t Address = R.Entry.Addresses[Lane] + At;
      int64_t Offset = Address - R.Origin;
      if (covers(Unset, Offset, Offset + Unit) && !Stored.hasAny(Address, Unit))
        Found = Record("unset-read")
                    .add("thread", R.Entry.Warp * TraceLanes + Lane)
                    .add("offset", Offset);
    }
  });
  return Found;
}

} // namespace

Record summariseUnsetReads(const Trace &T,
                           const std::optional<UnsetParts> &AtStart) {
  UnsetParts Unset = AtStart.value_or(UnsetParts());
  bool IsAllSet = Unset.IsComplete && Unset.Bounds.empty();
  bool IsUnclear = !Unset.IsComplete;
  StoredBytes Stored;
  int64_t Count = 0;
  for (const TracedRequest &R : T) {
    if (R.Site->number("first") || !R.Site->number("stores")) {
      Count += R.Site->number("first");
      // A store of one byte takes the mark from its whole word.
      IsUnclear |=
          R.Entry.Space == TraceSpace::Global && R.Entry.Width < WordBytes;
      if (!isClearRead(R, Unset, Stored))
        IsUnclear |= !IsAllSet;
      else if (std::optional<Record> Found = findUnsetRead(R, Unset, Stored))
        return *Found;
    }
    if (R.Site->number("stores"))
      Stored.add(R);
  }
  return Record("reads")
      .add("count", Count)
      .add("marked", AtStart.has_value())
      .add("allSet", IsAllSet)
      .add("unclear", IsUnclear);
}

} // namespace cudamem
