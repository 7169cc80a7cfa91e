#include "checks/BlockRuns.h"
#include "checks/Registry.h"

namespace cudamem {

namespace {

void report(const BlockRun &Of, const Race &R, Findings &Out) {
  const LaunchWitness &Launch = Of.Run.Launch;
  std::string Writer = "thread " + indexText(R.Write.Thread, Launch.Block);
  if (R.Between == Race::Blocks)
    Writer +=
        " of block " + indexText(R.Write.Evidence.BlockIndex, Launch.Grid);
  bool Reads = R.Other.Evidence.Op == Operation::Load;
  Draft Finding = Out.report(
      R.IsTentative || R.Between == Race::Lanes ? Level::Warning : Level::Error,
      R.IsUpdate ? "update"
      : Reads    ? "read"
                 : "write",
      siteOf(R.Other), "{0} an element of {1} that {2} {3}",
      deedText(Of.Run, R.Other), quoted(R.Other.Name, "memory"), Writer,
      R.IsUpdate ? "updates too, with no atomic"
      : Reads    ? "writes, with nothing to order them"
                 : "also writes, with nothing to order them");
  Finding.note(R.Write.Where, "{0}",
               R.IsUpdate
                   ? "both may read the old value, and one update is then lost"
               : R.Between == Race::Blocks
                   ? "it is written here; blocks run in any order, and no "
                     "barrier spans them"
                   : "it is written here; either may come first");
  Finding->Evidence.Access = R.Write.Evidence;
  Finding->Evidence.OtherAccess = R.Other.Evidence;
  Of.finish(Finding);
}
} // namespace

void checkDataRace(const Facts &All, Findings &Out) {
  for (const BlockRun &Of : blockRunsOf(All)) {
    // One cause makes many pairs on one array.
    std::set<std::string> Arrays;
    for (const Race &R : Of.Run.Block.Races)
      if (!R.needsBarrier() && (!R.RestsOnArguments || Of.trustsArguments()) &&
          Arrays.insert(R.Other.Name).second)
        report(Of, R, Out);
    for (const Crowd &C : Of.Run.Block.Crowds)
      if (Arrays.insert(C.Name).second)
        Of.finish(Out.report(
            Level::Warning, "scatter", {C.Where, C.Function},
            "{0} threads update the {1} elements of {2} with no atomic, so "
            "updates are lost where their data agree",
            C.Threads, C.Elements, quoted(C.Name, "a shared array")));
  }
}

} // namespace cudamem
