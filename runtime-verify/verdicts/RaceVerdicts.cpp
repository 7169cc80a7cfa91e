#include "runtime-verify/verdicts/Methods.h"
#include "runtime-verify/verdicts/Traces.h"
#include "runtime-verify/verdicts/Verdicts.h"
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

/// What keeps a run without the race from refuting it; null if nothing does.
const char *doubtAbout(const Evidence &E) {
  if (E.anyHas("made", "elsewhere"))
    return "they may between other threads";
  if (const char *Doubt = doubtAboutPaths(E))
    return Doubt;
  if (!E.result("observed") && !E.anyHas("made", "met"))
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
  if (E.result("failure") || !E.anyHas("made", "first") ||
      !E.anyHas("made", "second"))
    return E.undecided(E.anyHas("traced", "cutShort")
                           ? "the kernel ran too long to record both accesses"
                           : "the launch did not reach both accesses");
  if (E.anyHas("site", "dependsOnMemory"))
    return inconclusive(FromMemory);
  std::string Detail = "the two accesses did not race" + launchText(E);
  if (const char *Doubt = doubtAbout(E))
    return inconclusive(Detail + ", but " + Doubt);
  return ifComplete(E, refuted(Detail), true);
}

} // namespace cudamem
