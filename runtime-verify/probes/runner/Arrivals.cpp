#include "runtime-verify/probes/runner/Arrivals.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

namespace cudamem {
namespace {

struct Arrival {
  /// Numbers the source lines; 0 is the flagged one.
  size_t Place = 0;
  /// How many requests of the second line the thread has made by now.
  uint32_t Work = 0;

  bool operator<(const Arrival &Other) const {
    return std::tie(Place, Work) < std::tie(Other.Place, Other.Work);
  }
};
using Arrivals = std::vector<Arrival>;

/// Threads that wait for each other, with their arrivals. The n-th of one
/// pairs with the n-th of each other, wherever that is.
using Party = std::map<uint32_t, Arrivals>;

struct Member {
  uint32_t Thread;
  const Arrivals *Made;
  /// As in `Arrival`, at the thread's end.
  uint32_t Work;
};

enum class Absence { None, Harmless, WaitsElsewhere, GoesOn };

/// What \p Other does when \p Waiting makes its arrival number \p Turn.
Absence absenceOf(const Member &Other, const Member &Waiting, size_t Turn,
                  bool IsBarrier, bool IsCutShort) {
  const Arrivals &Own = *Waiting.Made, &Theirs = *Other.Made;
  if (Turn < Theirs.size()) {
    size_t Place = Theirs[Turn].Place;
    if (!Place)
      return Absence::None;
    if (IsBarrier && Other.Thread / TraceLanes == Waiting.Thread / TraceLanes)
      return Absence::WaitsElsewhere;
    // Warps, and the lanes of an intrinsic, may meet from different lines. But
    // then neither is a turn ahead.
    bool IsAhead =
        !IsCutShort && Own.size() != Theirs.size() &&
        std::any_of(Own.begin() + Turn, Own.end(),
                    [&](const Arrival &Later) { return Later.Place == Place; });
    return IsAhead ? Absence::WaitsElsewhere : Absence::Harmless;
  }
  // Work that both did before the one waited shows nothing.
  auto Since = [&](const Arrivals &Made, uint32_t Work) {
    return Work - (Theirs.empty() ? 0 : Made[Theirs.size() - 1].Work);
  };
  return !IsCutShort && Since(Theirs, Other.Work) > Since(Own, Own[Turn].Work)
             ? Absence::GoesOn
             : Absence::Harmless;
}

class Attendance {
public:
  explicit Attendance(uint32_t Threads) : Work(Threads) {}

  void add(const TracedRequest &R) {
    std::string Sync = R.Site->text("sync");
    bool IsFlagged = R.Site->number("first"), IsWork = R.Site->number("second");
    size_t Place =
        IsFlagged ? 0
                  : Places.emplace(R.Site->text("place"), Places.size() + 1)
                        .first->second;
    Count += IsFlagged;
    // Lanes that come apart may be in different rounds of a loop.
    HasAbsent |= IsFlagged && Sync == "barrier" &&
                 size_t(__builtin_popcount(R.Entry.Active)) <
                     std::min<size_t>(TraceLanes,
                                      Work.size() - R.Entry.Warp * TraceLanes);
    forEachLane(R.Entry.Active, [&](unsigned Lane) {
      uint32_t Thread = R.Entry.Warp * TraceLanes + Lane;
      uint32_t Mask = R.Entry.Addresses[Lane];
      Arrival Now{Place, Work.at(Thread) += IsWork};
      if (Sync == "barrier")
        Block[Thread].push_back(Now);
      else if (Sync == "mask" && Mask >> Lane & 1)
        Masks[{R.Entry.Warp, Mask}][Thread].push_back(Now);
      else if (IsFlagged && !Stranger)
        Stranger = Record("not-in-mask").add("thread", Thread);
    });
  }

  std::vector<Record> summarise(bool IsCutShort) {
    for (uint32_t Thread = 0; Thread < Work.size(); ++Thread)
      Block[Thread];
    compare(Block, true, IsCutShort);
    for (auto &Entry : Masks) {
      forEachLane(Entry.first.second, [&](unsigned Lane) {
        uint32_t Thread = Entry.first.first * TraceLanes + Lane;
        if (Thread < Work.size())
          Entry.second[Thread];
      });
      compare(Entry.second, false, IsCutShort);
    }
    std::vector<Record> Records{
        Record("arrivals").add("count", Count).add("absent", HasAbsent)};
    for (const std::optional<Record> &Fault : {Stranger, Missed})
      if (Fault)
        Records.push_back(*Fault);
    return Records;
  }

private:
  /// Of a warp's threads that do the same, one is enough.
  std::vector<Member> distinctMembers(const Party &All) const {
    std::set<std::tuple<uint32_t, uint32_t, Arrivals>> Seen;
    std::vector<Member> Members;
    for (const auto &[Thread, Made] : All)
      if (Seen.emplace(Thread / TraceLanes, Work[Thread], Made).second)
        Members.push_back({Thread, &Made, Work[Thread]});
    return Members;
  }

  void compare(const Party &All, bool IsBarrier, bool IsCutShort) {
    std::vector<Member> Members = distinctMembers(All);
    for (const Member &Waiting : Members)
      for (size_t Turn = 0; Turn < Waiting.Made->size() && !Missed; ++Turn) {
        if ((*Waiting.Made)[Turn].Place)
          continue;
        for (const Member &Other : Members) {
          Absence Is = absenceOf(Other, Waiting, Turn, IsBarrier, IsCutShort);
          HasAbsent |= Is != Absence::None;
          if (Is > Absence::Harmless && !Missed)
            Missed = Record("missed")
                         .add("threads", Numbers{Waiting.Thread, Other.Thread})
                         .add("elsewhere", Is == Absence::WaitsElsewhere);
        }
      }
  }

  std::vector<uint32_t> Work;
  std::map<std::string, size_t> Places;
  Party Block;
  /// By warp and mask.
  std::map<std::pair<uint32_t, uint32_t>, Party> Masks;
  int64_t Count = 0;
  bool HasAbsent = false;
  std::optional<Record> Stranger, Missed;
};

} // namespace

std::vector<Record> summariseArrivals(const Trace &T, uint32_t Threads,
                                      bool IsCutShort) {
  Attendance Seen(Threads);
  for (const TracedRequest &R : T)
    Seen.add(R);
  return Seen.summarise(IsCutShort);
}

} // namespace cudamem
