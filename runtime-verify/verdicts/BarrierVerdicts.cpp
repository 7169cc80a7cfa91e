#include "runtime-verify/verdicts/Traces.h"
#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {
namespace {

/// The verdict on a trace that does not show the fault.
Verification withoutFault(const Evidence &E, llvm::StringRef Seen) {
  if (E.result("failure") || !E.anyHas("arrivals", "count"))
    return unreached(E);
  std::string Detail = Seen.str() + launchText(E);
  if (const char *Doubt = doubtAboutPaths(E))
    return inconclusive(Detail + ", but " + Doubt);
  return ifComplete(E, refuted(Detail), true);
}

} // namespace

Verification judgeArrivals(const Evidence &E) {
  if (const Record *Missed = E.result("missed")) {
    Numbers Threads = parseNumbers(Missed->text("threads"), 2);
    return confirmed(llvm::formatv(
        "thread {0} comes here while thread {1} {2}{3}", Threads[0], Threads[1],
        Missed->number("elsewhere") ? "waits on another line"
                                    : "passes by and goes on working",
        launchText(E)));
  }
  if (E.anyHas("arrivals", "absent"))
    return inconclusive(E.anyHas("traced", "cutShort")
                            ? "the kernel ran too long to record it all"
                            : "some threads do not come here, but they were "
                              "seen only to exit or to keep in step");
  return withoutFault(E, "all threads that are waited for come here");
}

Verification judgeOwnMask(const Evidence &E) {
  if (const Record *Stranger = E.result("not-in-mask"))
    return confirmed("thread " + Stranger->text("thread") +
                     " makes the call with a mask that leaves it out" +
                     launchText(E));
  return withoutFault(E, "each thread is in its own mask");
}

} // namespace cudamem
