// Barriers and warp intrinsics that some threads pass by. Those that then exit
// hold nobody up, so a fault shows only when an absent thread is seen again.

#include "analysis/device/observers/LaunchView.h"
#include "analysis/facts/Shapes.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

class Divergences final : public WarpObserver {
public:
  explicit Divergences(const LaunchView &Launch) : Launch(Launch) {}

  void warpStarted(const WarpPosition &Next, double) override {
    Running = Next;
    Missed.clear();
    IsCounting = Next.IsFirstBlock;
    if (IsCounting)
      Sequences.push_back({Next});
  }
  void mayHavePassedBarrier() override { IsCounting = false; }
  void accessed(const AccessEvent &E) override {
    if (E.IsSureToRun)
      seen(E.Active, E.Source.Reported, false);
  }
  void passedBarrier(const BarrierEvent &E) override;
  void lanesMet(const MeetingEvent &E) override;
  void finish(Profile &Out) override;

private:
  struct Wait {
    const Stmt *Site;
    const FunctionDecl *Function;
    LaneMask Present, Absent;
    bool IsBarrier;
  };
  struct Sequence {
    WarpPosition By;
    std::vector<Wait> Barriers;
  };

  LaneMask existingLanes() const {
    return firstLanes(volume(Launch.Input.Launch.Block) -
                      Running.Warp * WarpSize);
  }
  Shape thread(unsigned Warp, LaneMask Lanes) const {
    return threadAt(Launch.Input.Launch.Block, Warp, firstLane(Lanes));
  }
  Divergence *add(const Wait &At, Divergence::Kind Is, const Stmt *Elsewhere);
  void seen(LaneMask Lanes, const Stmt *Site, bool IsAtBarrier);
  void compare(const Sequence &Own, const Sequence &Other);

  LaunchView Launch;
  WarpPosition Running;
  /// Each barrier of the running warp has been a sure one.
  bool IsCounting = false;
  std::vector<Wait> Missed;
  std::vector<Sequence> Sequences;
  llvm::MapVector<const Stmt *, Divergence> Found;
};

Divergence *Divergences::add(const Wait &At, Divergence::Kind Is,
                             const Stmt *Elsewhere) {
  Places &Where = Launch.Source.Where;
  if (!At.Site || Found.contains(At.Site) || Where.isInLibrary(At.Site))
    return nullptr;
  Divergence &Made =
      Found[At.Site] = {{Where.of(At.Site), plainName(At.Function)},
                        Is,
                        thread(Running.Warp, At.Present)};
  Made.BlockIndex = Running.Block;
  if (Elsewhere)
    Made.Elsewhere = Where.of(Elsewhere);
  return &Made;
}

void Divergences::seen(LaneMask Lanes, const Stmt *Site, bool IsAtBarrier) {
  llvm::erase_if(Missed, [&](const Wait &At) {
    if (!(At.Absent & Lanes))
      return false;
    if (Divergence *Made = add(At,
                               !At.IsBarrier ? Divergence::MaskedLaneGoesOn
                               : IsAtBarrier ? Divergence::OtherBarrier
                                             : Divergence::GoesOn,
                               Site))
      Made->Absent = thread(Running.Warp, At.Absent & Lanes);
    return true;
  });
}

void Divergences::passedBarrier(const BarrierEvent &E) {
  IsCounting &= E.IsSure;
  if (!E.IsSure)
    return;
  seen(E.Active, E.Site, true);
  Wait Made{E.Site, E.Function, E.Active, existingLanes() & ~E.Active, true};
  if (IsCounting)
    Sequences.back().Barriers.push_back(Made);
  if (Made.Absent && Missed.size() < WarpSize)
    Missed.push_back(Made);
}

void Divergences::lanesMet(const MeetingEvent &E) {
  if (!E.Mask || !E.IsSure)
    return;
  // Lanes may meet from two sides of a branch.
  bool IsOtherSide = false;
  llvm::erase_if(Missed, [&](const Wait &At) {
    bool Completes = !At.IsBarrier && !(E.Active & ~At.Absent);
    IsOtherSide |= Completes;
    return Completes;
  });
  seen(E.Active, E.Site, false);
  LaneMask Wanted = 0, Strangers = 0;
  for (unsigned Lane : lanes(E.Active)) {
    Wanted |= E.Mask->at(Lane);
    Strangers |= ~E.Mask->at(Lane) & laneBit(Lane);
  }
  if (Strangers)
    add({E.Site, E.Function, Strangers}, Divergence::NotInMask, nullptr);
  else if (LaneMask Absent = Wanted & existingLanes() & ~E.Active;
           Absent && !IsOtherSide && Missed.size() < WarpSize)
    Missed.push_back({E.Site, E.Function, E.Active, Absent, false});
}

/// Warps may wait at different lines, as when each has its own job. But one
/// that is a barrier ahead of another is paired with the wrong one.
void Divergences::compare(const Sequence &Own, const Sequence &Other) {
  auto [Mine, Theirs] = std::ranges::mismatch(Own.Barriers, Other.Barriers, {},
                                              &Wait::Site, &Wait::Site);
  if (Mine == Own.Barriers.end() || Theirs == Other.Barriers.end() ||
      !std::ranges::count(Mine, Own.Barriers.end(), Theirs->Site,
                          &Wait::Site) ||
      Own.Barriers.size() == Other.Barriers.size())
    return;
  if (Divergence *Made = add(*Mine, Divergence::OtherBarrier, Theirs->Site)) {
    Made->Present = thread(Own.By.Warp, Mine->Present);
    Made->Absent = thread(Other.By.Warp, Theirs->Present);
    Made->IsInOneWarp = false;
    Made->BlockIndex = Own.By.Block;
  }
}

void Divergences::finish(Profile &Out) {
  for (const Sequence &Other : llvm::drop_begin(Sequences)) {
    compare(Sequences.front(), Other);
    compare(Other, Sequences.front());
  }
  llvm::append_range(Out.Block.Divergences, llvm::make_second_range(Found));
}
} // namespace

std::unique_ptr<WarpObserver> observeDivergences(const LaunchView &Launch) {
  return std::make_unique<Divergences>(Launch);
}

} // namespace cudamem
