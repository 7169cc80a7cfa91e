// Follows what orders a block's accesses: barriers, the meetings of a warp's
// lanes, and waits for asynchronous copies.

#include "analysis/device/observers/RaceSearch.h"
#include "analysis/device/observers/Scatters.h"
#include "analysis/facts/Shapes.h"

namespace cudamem {

namespace {

class Races final : public WarpObserver {
public:
  explicit Races(const LaunchView &Launch) : Launch(Launch) {}

  void warpStarted(const WarpPosition &Next, double) override {
    Running = Next;
    WarpsOfFirstBlock += Next.IsFirstBlock;
    Groups.assign(1, {});
    enter(0);
  }
  void passedBarrier(const BarrierEvent &E) override { enter(E.Name); }
  void leftCollective(uint64_t Name) override { enter(Name); }
  void mayHavePassedBarrier() override {
    Groups.assign(1, {});
    enter(std::nullopt);
  }
  void lanesMet(const MeetingEvent &) override { ++Meeting; }
  void signalled() override { Signals = true; }
  /// They may have committed groups, and so changed what a wait covers.
  void skippedIterations() override { Groups.assign(1, {}); }
  void committedCopies() override { Groups.emplace_back(); }
  void waitedForCopies(unsigned Left) override {
    if (Groups.size() > Left + 1)
      Groups.erase(Groups.begin(), Groups.end() - Left - 1);
  }
  void accessed(const AccessEvent &E) override;
  void finish(Profile &Out) override;

private:
  void enter(std::optional<uint64_t> Next);
  /// A thread's own read of what it has not waited for.
  void repeatPending(const OrderedUse &Read);

  LaunchView Launch;
  WarpPosition Running;
  bool UsesShared = false, Signals = false;
  unsigned WarpsOfFirstBlock = 0;
  /// As in `OrderedUse`.
  std::optional<uint64_t> Interval;
  uint64_t Meeting = 0;
  /// The running warp's pending copies, by the group that they were committed
  /// in. The last is still open.
  std::vector<std::vector<OrderedUse>> Groups;
  std::vector<OrderedUse> Uses;
  Scatters Scattered;

  std::optional<Gap> Unjudged;
};

void Races::enter(std::optional<uint64_t> Next) {
  Interval = Next;
  ++Meeting;
  // A barrier does not wait for a copy, which may thus land after it.
  for (const std::vector<OrderedUse> &Group : Groups)
    for (const OrderedUse &Copy : Group) {
      Uses.push_back(Copy);
      Uses.back().Interval = Interval;
      Uses.back().IsPending = true;
      Uses.back().Meeting = 0;
    }
}

void Races::repeatPending(const OrderedUse &Read) {
  for (const std::vector<OrderedUse> &Group : Groups)
    for (const OrderedUse &Copy : Group)
      if (Copy.Made.Object == Read.Made.Object &&
          llvm::any_of(llvm::seq(WarpSize), [&](unsigned Lane) {
            return (Copy.Made.Lanes.Active & Read.Made.Lanes.Active &
                    laneBit(Lane)) &&
                   Touch{&Copy, Lane}.overlaps({&Read, Lane});
          })) {
        Uses.push_back(Copy);
        Uses.back().Interval.reset();
        Uses.back().IsPending = true;
        Uses.back().Meeting = Meeting;
        return;
      }
}

void Races::accessed(const AccessEvent &E) {
  bool IsShared = E.Source.In == Space::Shared;
  UsesShared |= IsShared;
  if (E.Source.In == Space::Constant)
    return;
  bool IsPlaced = E.Made && E.Target && !(E.Address.Unknown & E.Active) &&
                  !E.Address.StandIns && !E.Address.Doubts.has(Doubt::Guess) &&
                  !E.Path.UnlikelyBranches &&
                  !E.Path.Reasons.has(Doubt::SkippedIterations) &&
                  (IsShared || E.Target->Declaration ||
                   Launch.Objects.bufferOf(E.Made->Object));
  if (IsShared && Running.IsFirstBlock && (E.Address.Unknown & E.Active))
    Scattered.add(
        E, {.Number = E.Number,
            .Source = &E.Source,
            .Made = sampleOf(E.Address, E.Active, E.Source.Width, Running),
            .Interval = Interval});
  if (IsShared && Running.IsFirstBlock && (E.Unsure || !Interval))
    Unjudged = std::max<std::optional<Gap>>(
        Unjudged, E.Unsure.value_or(Gap::UnknownOrdering));
  if (!IsPlaced || (!IsShared && E.Path.Reasons.has(Doubt::Guess) &&
                    E.Path.Reasons.has(Doubt::Flag)))
    return;
  OrderedUse Made{E.Number,
                  &E.Source,
                  *E.Made,
                  std::nullopt,
                  Interval,
                  Meeting,
                  !E.IsSureToRun || E.Path.Reasons.has(Doubt::Flag),
                  E.Address.IsFromArgument};
  if (E.Stored && !E.Stored->isDoubtful() &&
      !E.Stored->Doubts.has(Doubt::Guess))
    Made.Stored = *E.Stored;
  if (E.IsAsynchronous)
    Groups.back().push_back(Made);
  else if (!Made.writes())
    repeatPending(Made);
  Uses.push_back(std::move(Made));
}

void Races::finish(Profile &Out) {
  Scattered.placeAmong(Uses);
  findRaces(Launch, Uses, Signals, Out);
  Scattered.findCrowds(Out);
  Out.Block.RaceGap = Unjudged;
  if (UsesShared && WarpsOfFirstBlock < std::min(warpsOf(Out.Launch.Block), 2U))
    Out.Block.RaceGap = std::max<std::optional<Gap>>(Unjudged, Gap::OneWarp);
}
} // namespace

std::unique_ptr<WarpObserver> observeRaces(const LaunchView &Launch) {
  return std::make_unique<Races>(Launch);
}

} // namespace cudamem
