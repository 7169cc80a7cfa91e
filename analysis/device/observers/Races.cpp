// Warps of the first block that surely use one word of shared memory, with a
// store among the uses and no barrier between them.

#include "analysis/device/observers/LaunchView.h"
#include "analysis/facts/Shapes.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace cudamem {

namespace {

struct Use {
  unsigned Access;
  const AccessSource *Source;
  Sample Made;
  std::optional<int64_t> Stored;

  bool isStore() const { return Source->Op == Operation::Store; }
};

/// One lane's part in a request.
struct LaneUse {
  const Use *Whole;
  unsigned Lane;
};

/// The uses of one array from one barrier to the next.
struct Interval {
  std::vector<Use> Uses;
  bool HasStore = false;
};

struct Writers {
  LaneUse First;
  /// Bit `i` stands for warp `i`, for the access that wrote first.
  uint32_t Warps = 0;
};

/// By offset.
llvm::DenseMap<int64_t, Writers> writersIn(const Interval &Between) {
  llvm::DenseMap<int64_t, Writers> Written;
  for (const Use &U : Between.Uses) {
    for (unsigned Lane : lanes(U.isStore() ? U.Made.Lanes.Active : 0)) {
      Writers &W =
          Written.try_emplace(U.Made.Lanes.Addresses[Lane], Writers{{&U, Lane}})
              .first->second;
      if (W.First.Whole->Access == U.Access)
        W.Warps |= 1U << U.Made.By.Warp;
    }
  }
  return Written;
}

class Races final : public WarpObserver {
public:
  explicit Races(const LaunchView &Launch) : Launch(Launch) {}

  void warpStarted(const WarpPosition &Next, double) override {
    IsInFirstBlock = Next.IsFirstBlock;
    WarpsOfFirstBlock += IsInFirstBlock;
    LastBarrier = StartOfKernel;
  }
  void warpEnded() override {
    Launch.Shown.WantsSecondWarp =
        WarpsOfFirstBlock == 1 && !Unjudged && !Intervals.empty();
  }
  void passedBarrier(const BarrierEvent &E) override {
    BarrierSites.insert(E.Site);
    LastBarrier = E.Name;
  }
  void mayHavePassedBarrier() override { LastBarrier.reset(); }
  void accessed(const AccessEvent &E) override;
  void finish(Profile &Out) override;

private:
  static constexpr uint64_t StartOfKernel = 0;

  void search(const Interval &Between, Profile &Out);
  void report(LaneUse Write, LaneUse Other, Profile &Out);

  LaunchView Launch;
  bool IsInFirstBlock = false, UsesShared = false;
  unsigned WarpsOfFirstBlock = 0;
  /// Absent when we lost count.
  std::optional<uint64_t> LastBarrier;
  llvm::SmallSetVector<const Stmt *, 4> BarrierSites;
  /// In order of first use, for a stable report.
  std::vector<Interval> Intervals;
  llvm::DenseMap<std::pair<uint64_t, ObjectId>, unsigned> Indices;
  llvm::DenseSet<std::pair<unsigned, unsigned>> Reported;
  std::optional<Gap> Unjudged;
};

void Races::accessed(const AccessEvent &E) {
  if (E.Source.In != Space::Shared)
    return;
  UsesShared = true;
  if (!IsInFirstBlock || E.Source.Op == Operation::Atomic)
    return;
  if (E.Unsure || !LastBarrier || E.Source.IsVolatile) {
    Unjudged = std::max<std::optional<Gap>>(
        Unjudged, E.Unsure.value_or(Gap::UnknownOrdering));
    return;
  }
  auto [Entry, IsNew] =
      Indices.try_emplace({*LastBarrier, E.Made->Object}, Intervals.size());
  if (IsNew)
    Intervals.emplace_back();
  Interval &Between = Intervals[Entry->second];
  Between.Uses.push_back({E.Number, &E.Source, *E.Made, E.Stored});
  Between.HasStore |= Between.Uses.back().isStore();
}

void Races::report(LaneUse Write, LaneUse Other, Profile &Out) {
  // Of two stores, the later one in the code is the one that overwrites.
  if (Other.Whole->isStore() && Other.Whole->Access < Write.Whole->Access)
    std::swap(Write, Other);
  auto Evidence = [&](LaneUse By) {
    return Launch.Objects.witnessOf(*By.Whole->Source, By.Whole->Made);
  };
  auto Thread = [&](LaneUse By) {
    return threadAt(Out.Launch.Block, By.Whole->Made.By.Warp, By.Lane);
  };
  if (Reported.insert({Write.Whole->Access, Other.Whole->Access}).second)
    Out.Races.push_back({Write.Whole->Access, Other.Whole->Access,
                         Evidence(Write), Evidence(Other), Thread(Write),
                         Thread(Other)});
}

void Races::search(const Interval &Between, Profile &Out) {
  llvm::DenseMap<int64_t, Writers> Written = writersIn(Between);
  for (const Use &U : Between.Uses) {
    for (unsigned Lane : lanes(U.Made.Lanes.Active)) {
      auto W = Written.find(U.Made.Lanes.Addresses[Lane]);
      // Warps that run one store to one word agree on the value, as a rule.
      if (W == Written.end() || (W->second.Warps & 1U << U.Made.By.Warp) ||
          (U.Stored && U.Stored == W->second.First.Whole->Stored))
        continue;
      report(W->second.First, {&U, Lane}, Out);
      break;
    }
  }
}

void Races::finish(Profile &Out) {
  for (const Interval &Between : Intervals)
    if (Between.HasStore)
      search(Between, Out);
  Out.RaceGap = Unjudged;
  if (UsesShared && WarpsOfFirstBlock < std::min(warpsOf(Out.Launch.Block), 2U))
    Out.RaceGap = std::max<std::optional<Gap>>(Unjudged, Gap::OneWarp);
  for (const Stmt *Site : BarrierSites)
    if (Site && !Launch.Source.Where.isInLibrary(Site->getBeginLoc()))
      Out.Barriers.push_back(Launch.Source.Where.of(Site));
}

} // namespace

std::unique_ptr<WarpObserver> observeRaces(const LaunchView &Launch) {
  return std::make_unique<Races>(Launch);
}

} // namespace cudamem
