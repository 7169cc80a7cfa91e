#include "checks/BlockRuns.h"
#include "checks/Registry.h"

namespace cudamem {

namespace {

void report(const BlockRun &Of, const Race &R, Findings &Out) {
  const Shape &Block = Of.Run.Launch.Block;
  std::string Writer = indexText(R.Write.Thread, Block);
  llvm::StringRef Deed = R.Other.Evidence.Op == Operation::Load ? "reads"
                         : R.Other.Evidence.Op == Operation::Store
                             ? "overwrites"
                             : "updates";
  bool IsPending = R.Between == Race::PendingCopy,
       IsInWarp = R.Between == Race::Lanes;
  Draft Finding = Out.report(
      R.IsTentative || IsInWarp ? Level::Warning : Level::Error,
      IsPending  ? "pending-copy"
      : IsInWarp ? "warp-race"
                 : "race",
      siteOf(R.Other), "thread {0} {1} an element of {2} that thread {3} {4}",
      indexText(R.Other.Thread, Block), Deed,
      quoted(R.Other.Name, "shared memory"), Writer,
      IsPending  ? "copies to, before the copy has been waited for"
      : IsInWarp ? "writes, with no __syncwarp() between them"
                 : "writes, with no barrier between them");
  Finding.note(R.Write.Where, "thread {0}{1}", Writer,
               IsPending  ? " starts the copy here; it has to wait for it, and "
                            "only then may a barrier let others read"
               : IsInWarp ? ", of the same warp, writes it here; since sm_70 "
                            "lanes need not run in step"
                          : ", of another warp, writes it here; either may "
                            "come first without __syncthreads()");
  if (const Shape &Index = R.Write.Evidence.BlockIndex; Index != Shape{})
    Finding.note(R.Write.Where, "both are in block {0}",
                 indexText(Index, Of.Run.Launch.Grid));
  Finding->Evidence.Access = R.Write.Evidence;
  Finding->Evidence.OtherAccess = R.Other.Evidence;
  if (R.Between == Race::Warps)
    Finding.ask(AddBarrier{R.Write.Where, R.Other.Where});
  Of.finish(Finding);
}

bool runsLanesInStep(const Facts &All) {
  constexpr unsigned FirstWithFreeLanes = 70;
  return !All.Options.Targets.empty() &&
         llvm::max_element(All.Options.Targets)->Capability <
             FirstWithFreeLanes;
}
} // namespace

void checkMissingBarrier(const Facts &All, Findings &Out) {
  for (const BlockRun &Of : blockRunsOf(All)) {
    // Code that relies on lanes in step does so in each of its statements.
    std::set<std::string> RacesInWarp;
    // One barrier mends all the reads that follow a write.
    std::set<Place> Writes;
    for (const Race &R : Of.Run.Block.Races)
      if (R.needsBarrier() && Writes.insert(R.Write.Where).second &&
          (R.Between != Race::Lanes ||
           (!runsLanesInStep(All) &&
            RacesInWarp.insert(R.Other.Function).second)))
        report(Of, R, Out);
    for (const HastyUse &Read : Of.Run.Block.UnwaitedReads)
      Of.finish(
          Out.report(Level::Warning, "unwaited-copy",
                     {Read.Where, Read.Function},
                     "{0} is read before the copy into it has been waited for",
                     quoted(Read.Name, "shared memory"))
              .note(Read.Earlier,
                    "the copy starts here; __syncthreads() is no wait for it"));
    for (const HastyUse &Again : Of.Run.Block.ScratchReuses)
      Of.finish(
          Out.report(Level::Warning, "scratch-reuse",
                     {Again.Where, Again.Function},
                     "{0} is used again with no barrier since its last use",
                     quoted(Again.Name, "the temporary storage"))
              .note(Again.Earlier, "other warps may still be in this call; CUB "
                                   "asks for __syncthreads() after it"));
  }
}

} // namespace cudamem
