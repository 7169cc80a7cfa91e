#include "checks/BlockRuns.h"
#include "checks/Registry.h"

namespace cudamem {

namespace {

void report(const BlockRun &Of, const Divergence &D, Findings &Out) {
  const Shape &Block = Of.Run.Launch.Block;
  std::string Present = indexText(D.Present, Block),
              Absent = indexText(D.Absent, Block);
  CallStep At{D.Where, D.Function};
  auto Finish = [&](Draft Finding) {
    Finding->Evidence.Barrier = {D.BlockIndex, D.Elsewhere};
    Of.finish(Finding);
  };
  if (D.Is == Divergence::NotInMask)
    return Finish(Out.report(
        Level::Error, "not-in-mask", At,
        "thread {0} makes this call, but is not in its mask", Present));
  bool IsMasked = D.Is == Divergence::MaskedLaneGoesOn;
  Draft Finding = Out.report(
      D.Is == Divergence::OtherBarrier && D.IsInOneWarp ? Level::Error
                                                        : Level::Warning,
      IsMasked ? "mask" : "barrier", At,
      "thread {0} waits here for thread {1}, which {2}", Present, Absent,
      IsMasked ? "is in the mask but does not come" : "does not come");
  Finish(Finding.note(*D.Elsewhere, "thread {0} {1}", Absent,
                      D.Is == Divergence::OtherBarrier
                          ? "waits at this barrier instead"
                          : "goes on here"));
}
} // namespace

void checkDivergentBarrier(const Facts &All, Findings &Out) {
  for (const BlockRun &Of : blockRunsOf(All))
    for (const Divergence &D : Of.Run.Block.Divergences)
      report(Of, D, Out);
}

} // namespace cudamem
