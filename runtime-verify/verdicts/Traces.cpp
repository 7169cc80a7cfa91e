#include "runtime-verify/verdicts/Traces.h"

#include "runtime-verify/verdicts/Methods.h"

#include <set>

namespace cudamem {

std::string launchText(const Evidence &E) {
  return E.result("ones")          ? " once data and assumed flags are 1"
         : E.result("observed")    ? " in the program's own launch"
         : hasAssumptions(E.Found) ? " with the assumed launch"
                                   : "";
}

const char *doubtAboutPaths(const Evidence &E) {
  if (E.result("data-branches"))
    return "the kernel's path may depend on memory, whose contents the probe "
           "makes up";
  bool IsObserved = E.result("observed");
  const std::optional<AccessWitness> &A = E.Found.Evidence.Access;
  // Only the finding's own launch says which block to look at.
  if ((IsObserved || (A && A->In != Space::Shared)) &&
      E.anyHas("traced", "blocksLeft"))
    return "not all blocks were run";
  if (!IsObserved && hasAssumptions(E.Found))
    return "other sizes may take other paths";
  return nullptr;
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
  const std::optional<AccessWitness> &A = E.Found.Evidence.Access;
  if (!Observed && A && A->NeedsLargerSizes)
    return inconclusive(V.Detail + ", whose sizes are too small to tell");
  if (Observed &&
      (std::ssize(Runs) < Observed->number("distinct") || !E.sawWholeRun()))
    return inconclusive(V.Detail + ", but not all its launches were repeated");
  return V;
}

Verification unreached(const Evidence &E) {
  return E.undecided(E.anyHas("site", "first")
                         ? "the launch did not reach the access"
                         : "nvcc made no such instruction on this line");
}

} // namespace cudamem
