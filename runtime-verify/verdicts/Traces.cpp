#include "runtime-verify/verdicts/Traces.h"

#include "runtime-verify/verdicts/Methods.h"
#include "llvm/ADT/STLExtras.h"

#include <set>

namespace cudamem {

std::string launchText(const Evidence &E) {
  return E.result("ones")          ? " once data and assumed flags are 1"
         : E.result("observed")    ? " in the program's own launch"
         : hasAssumptions(E.Found) ? " with the assumed launch"
                                   : "";
}

Verification ifComplete(const Evidence &E, Verification V,
                        bool NeedsEveryRequest) {
  std::set<int64_t> Runs;
  for (const Record *Traced : withTag(E.Results, "traced")) {
    Runs.insert(Traced->number("run"));
    if (NeedsEveryRequest && Traced->number("cutShort"))
      return inconclusive("the kernel ran too long to record it all");
  }
  const Record *Observed = E.result("observed");
  if (!Observed && E.Found.Evidence.Access->NeedsLargerSizes)
    return inconclusive(V.Detail + ", whose sizes are too small to tell");
  if (Observed &&
      (std::ssize(Runs) < Observed->number("distinct") || !E.sawWholeRun()))
    return inconclusive(V.Detail + ", but not all its launches were repeated");
  return V;
}

Verification unreached(const Evidence &E) {
  return E.undecided(
      llvm::any_of(withTag(E.Results, "site"),
                   [](const Record *Site) { return Site->number("first"); })
          ? "the launch did not reach the access"
          : "nvcc made no such instruction on this line");
}

} // namespace cudamem
