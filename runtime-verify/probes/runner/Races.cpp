#include "runtime-verify/probes/runner/Races.h"

#include <algorithm>
#include <array>
#include <map>

namespace cudamem {
namespace {

/// How far a thread has come. `Step` is a place in the trace.
struct Moment {
  uint32_t Barriers = 0, WarpSyncs = 0, Step = 0;
};

/// One thread's part in a request. Only an asynchronous copy takes time.
struct ThreadAccess {
  const TracedRequest *Request;
  uint32_t Thread;
  bool IsCopy;
  Moment From, Until;

  uint32_t warp() const { return Request->Entry.Warp; }
  uint64_t address() const {
    return Request->Entry.Addresses[Thread % TraceLanes];
  }
};

struct Timeline {
  std::vector<ThreadAccess> First, Second;
  /// Each access covers whole units of this many bytes.
  uint32_t Unit = UINT32_MAX;
  /// A `__syncwarp` left out some lanes, and was taken to order nothing.
  bool HasPartialSync = false;
};

/// Follows each thread through its warp syncs and its groups of copies.
class ThreadClock {
public:
  /// A copy lasts until \p Never, unless a later wait ends it.
  void addAccess(const TracedRequest &R, uint32_t Thread, Moment Now,
                 const Moment &Never, std::vector<ThreadAccess> &All) {
    bool IsCopy = R.Site->number("async") != 0;
    if (IsCopy)
      Pending.push_back({&All, All.size(), Groups});
    All.push_back({&R, Thread, IsCopy, Now, IsCopy ? Never : Now});
  }

  /// Returns false for a sync that it cannot follow.
  bool pass(const std::string &Sync, uint32_t Operand, const Moment &Now) {
    if (Sync == "warp") {
      WarpSyncs += Operand == UINT32_MAX;
      return Operand == UINT32_MAX;
    }
    Groups += Sync != "wait_group";
    // The operand is the number of latest groups that may stay pending.
    while (Sync != "commit_group" && Finished < Pending.size() &&
           Pending[Finished].Group + Operand < Groups) {
      const Copy &Done = Pending[Finished++];
      (*Done.List)[Done.Index].Until = Now;
    }
    return true;
  }

  uint32_t warpSyncs() const { return WarpSyncs; }

private:
  struct Copy {
    std::vector<ThreadAccess> *List;
    size_t Index;
    uint32_t Group;
  };

  uint32_t WarpSyncs = 0, Groups = 0;
  std::vector<Copy> Pending;
  size_t Finished = 0;
};

Timeline timelineOf(const Trace &T) {
  Moment Never{0, UINT32_MAX, UINT32_MAX};
  for (const TracedRequest &R : T)
    Never.Barriers = std::max(Never.Barriers, R.Entry.Barriers);
  Timeline Line;
  std::map<std::pair<unsigned, uint32_t>, ThreadClock> Clocks;
  for (uint32_t Step = 0; Step < T.size(); ++Step) {
    const TracedRequest &R = T[Step];
    std::string Sync = R.Site->text("sync");
    if (Sync.empty())
      Line.Unit = std::min(Line.Unit, R.Entry.Width);
    // Made-up data would make up collisions.
    bool IsSound = !R.Site->number("dependsOnMemory");
    bool IsFirst = IsSound && R.Site->number("first"),
         IsSecond = IsSound && R.Site->number("second");
    forEachLane(R.Entry.Active, [&](unsigned Lane) {
      uint32_t Thread = R.Entry.Warp * TraceLanes + Lane;
      ThreadClock &Clock = Clocks[{R.Block, Thread}];
      Moment Now{R.Entry.Barriers, Clock.warpSyncs(), Step};
      if (!Sync.empty())
        Line.HasPartialSync |= !Clock.pass(Sync, R.Entry.Addresses[Lane], Now);
      if (IsFirst)
        Clock.addAccess(R, Thread, Now, Never, Line.First);
      if (IsSecond)
        Clock.addAccess(R, Thread, Now, Never, Line.Second);
    });
  }
  return Line;
}

/// For two accesses of one block that no barrier parts.
bool isOrderedInWarp(const ThreadAccess &A, const ThreadAccess &B) {
  auto Precedes = [](const ThreadAccess &Early, const ThreadAccess &Late) {
    return Early.Thread == Late.Thread
               ? Early.Until.Step <= Late.From.Step ||
                     Early.From.Step == Late.From.Step
               : Early.Until.WarpSyncs < Late.From.WarpSyncs;
  };
  return A.warp() == B.warp() && (Precedes(A, B) || Precedes(B, A));
}

struct Collision {
  const ThreadAccess *First = nullptr, *Second = nullptr;
  uint64_t Address = 0;
};

/// The first pair at the same bytes for which \p Fits. With \p HeedsBarriers it
/// must also lie between the same two of them.
template <class Predicate>
Collision findCollision(const Timeline &Line, bool HeedsBarriers,
                        Predicate Fits) {
  auto ForEachCell = [&](const ThreadAccess &A, auto Visit) {
    uint32_t From = HeedsBarriers ? A.From.Barriers : 0,
             Until = HeedsBarriers ? A.Until.Barriers : 0;
    for (uint32_t Interval = From; Interval <= Until; ++Interval)
      for (uint32_t Byte = 0; Byte < A.Request->Entry.Width; Byte += Line.Unit)
        Visit(std::pair(A.address() + Byte, Interval));
  };
  // Of a thread's repeats that order alike, one is enough.
  using Likeness = std::array<uint32_t, 4>;
  std::map<std::pair<uint64_t, uint32_t>,
           std::map<Likeness, const ThreadAccess *>>
      Cells;
  for (const ThreadAccess &A : Line.First)
    ForEachCell(A, [&](auto Cell) {
      Cells[Cell].emplace(Likeness{A.Request->Block, A.Thread, A.From.WarpSyncs,
                                   A.IsCopy ? A.From.Step : 0},
                          &A);
    });
  Collision Found;
  for (const ThreadAccess &B : Line.Second) {
    ForEachCell(B, [&](auto Cell) {
      auto Earlier = Cells.find(Cell);
      if (Earlier == Cells.end())
        return;
      for (const auto &Entry : Earlier->second)
        if (!Found.First && Fits(*Entry.second, B))
          Found = {Entry.second, &B, Cell.first};
    });
    if (Found.First)
      break;
  }
  return Found;
}

Collision findRace(const Timeline &Line, const std::string &Between) {
  bool IsOfBlocks = Between == "blocks", IsOfWarps = Between == "warps",
       IsOfCopy = Between == "copy";
  return findCollision(
      Line, !IsOfBlocks, [&](const ThreadAccess &A, const ThreadAccess &B) {
        if (A.Request->Block != B.Request->Block)
          return IsOfBlocks;
        return !IsOfBlocks && !isOrderedInWarp(A, B) &&
               (IsOfCopy ? A.IsCopy : IsOfWarps == (A.warp() != B.warp()));
      });
}

} // namespace

Record summariseRaces(const Trace &T, const std::string &Between) {
  Timeline Line = timelineOf(T);
  if (Collision Race = findRace(Line, Between); Race.First)
    return Record("race")
        .add("threads", Numbers{Race.First->Thread, Race.Second->Thread})
        .add("offset", Race.Address - Race.Second->Request->Origin)
        .add("partialSync",
             Line.HasPartialSync && Race.First->warp() == Race.Second->warp());
  Record Made("made");
  for (const char *Which : {"first", "second"})
    Made.add(Which, std::count_if(T.begin(), T.end(), [&](const auto &R) {
               return R.Site->number(Which);
             }));
  Collision Met = findCollision(
      Line, false, [](const ThreadAccess &A, const ThreadAccess &B) {
        return A.IsCopy || A.Thread != B.Thread;
      });
  bool Elsewhere = false;
  for (const char *Other : {"lanes", "warps", "blocks"})
    Elsewhere = Elsewhere || (Other != Between && findRace(Line, Other).First);
  return Made.add("met", Met.First != nullptr).add("elsewhere", Elsewhere);
}

} // namespace cudamem
