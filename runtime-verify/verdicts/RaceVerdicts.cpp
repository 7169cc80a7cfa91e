#include "runtime-verify/verdicts/Methods.h"
#include "runtime-verify/verdicts/Traces.h"
#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {
namespace {

std::string raceText(const Evidence &E, const Record &Race) {
  Numbers Threads = parseNumbers(Race.text("threads"), 2);
  llvm::StringRef Between = raceScope(E.Found);
  const char *Wording =
      Between == "copy" ? "thread {1} accesses byte {2} while thread {0}'s "
                          "copy to it may be pending"
      : Between == "blocks"
          ? "thread {0} of one block and thread {1} of another both access "
            "byte {2}"
      : Between == "lanes"
          ? "threads {0} and {1} both access byte {2} with no __syncwarp() or "
            "barrier between"
          : "threads {0} and {1} both access byte {2} with no barrier between";
  return llvm::formatv(Wording, Threads[0], Threads[1], Race.number("offset"))
             .str() +
         launchText(E);
}

bool anyHas(const Evidence &E, llvm::StringRef Tag, const std::string &Field) {
  return llvm::any_of(withTag(E.Results, Tag),
                      [&](const Record *R) { return R->number(Field); });
}

/// What keeps a run without the race from refuting it; null if nothing does.
const char *doubtAbout(const Evidence &E) {
  bool IsObserved = E.result("observed");
  if (anyHas(E, "made", "elsewhere"))
    return "they may between other threads";
  if (E.result("data-branches"))
    return "the kernel's path may depend on memory, whose contents the probe "
           "makes up";
  // Only the finding's own launch says which block to look at.
  if ((IsObserved || E.Found.Evidence.Access->In != Space::Shared) &&
      anyHas(E, "traced", "blocksLeft"))
    return "not all blocks were run";
  if (IsObserved)
    return nullptr;
  if (hasAssumptions(E.Found))
    return "other sizes may take other paths";
  if (!anyHas(E, "made", "met"))
    return "nvcc may have moved or merged the part that races";
  return nullptr;
}

} // namespace

Verification judgeRace(const Evidence &E) {
  if (const Record *Race = E.result("race")) {
    if (E.result("partial-barrier") || Race->number("partialSync"))
      return inconclusive(raceText(E, *Race) +
                          ", but the kernel also synchronises in ways that "
                          "the probe does not follow");
    return confirmed(raceText(E, *Race));
  }
  if (E.result("failure") || !anyHas(E, "made", "first") ||
      !anyHas(E, "made", "second"))
    return E.undecided(anyHas(E, "traced", "cutShort")
                           ? "the kernel ran too long to record both accesses"
                           : "the launch did not reach both accesses");
  if (anyHas(E, "site", "dependsOnMemory"))
    return inconclusive(FromMemory);
  std::string Detail = "the two accesses did not race" + launchText(E);
  if (const char *Doubt = doubtAbout(E))
    return inconclusive(Detail + ", but " + Doubt);
  return ifComplete(E, refuted(Detail), true);
}

} // namespace cudamem
