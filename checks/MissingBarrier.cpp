#include "checks/Findings.h"

namespace cudamem {

void checkMissingBarrier(const Facts &All, Findings &Out) {
  for (const Profile &Run : All.Profiles) {
    for (const Race &R : Run.Races) {
      const Access &Write = Run.Accesses[R.Write],
                   &Other = Run.Accesses[R.Other];
      const Shape &Block = Run.Launch.Block;
      Draft Finding = Out.report(
          Level::Error, "race", siteOf(Other),
          "thread {0} {1} an element of {2} that thread {3} writes, with no "
          "barrier "
          "between them",
          indexText(R.OtherThread, Block),
          R.OtherEvidence.Op == Operation::Load ? "reads" : "overwrites",
          quoted(Other.Name, "shared memory"), indexText(R.Writer, Block));
      Finding.note(
          Write.Where,
          "thread {0}, of another warp, writes it here; either may come "
          "first without __syncthreads()",
          indexText(R.Writer, Block));
      Finding.launch(All, Run);
      Finding->Evidence.Access = R.WriteEvidence;
      Finding->Evidence.OtherAccess = R.OtherEvidence;
    }
  }
}

} // namespace cudamem
