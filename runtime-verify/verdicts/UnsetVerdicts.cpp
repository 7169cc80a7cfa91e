#include "runtime-verify/verdicts/Traces.h"
#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {
namespace {

constexpr const char *Unmarked =
    "the buffer comes from no allocation that the observer marks";

bool allReads(const Evidence &E, const std::string &Field) {
  return llvm::all_of(withTag(E.Results, "reads"),
                      [&](const Record *R) { return R->number(Field); });
}

} // namespace

Verification judgeUnsetRead(const Evidence &E) {
  bool IsBuffer = E.Found.Kind == "global";
  if (const Record *Read = E.result("unset-read")) {
    std::string Detail =
        llvm::formatv("thread {0} reads byte {1}, which {2}{3}",
                      Read->text("thread"), Read->text("offset"),
                      IsBuffer ? "nothing has written since its allocation"
                               : "no thread of its block has stored to",
                      launchText(E));
    if (E.result("hidden-stores"))
      return inconclusive(Detail + ", but the kernel also stores in ways that "
                                   "the probe does not follow");
    return confirmed(Detail);
  }
  if (IsBuffer && !E.result("observed"))
    return E.undecided(E.whyUnseen("this launch"));
  if (E.result("failure") || !E.anyHas("reads", "count"))
    return unreached(E);
  if (!allReads(E, "marked"))
    return inconclusive(Unmarked);
  if (E.anyHas("reads", "unclear"))
    return inconclusive("no unset read was seen, but data decides the "
                        "addresses, or the unset parts are too small to tell");
  if (allReads(E, "allSet"))
    return ifComplete(
        E, refuted("all of the buffer is written before each launch"), false);
  std::string Detail =
      "each byte that is read has been written" + launchText(E);
  if (const char *Doubt = doubtAboutPaths(E))
    return inconclusive(Detail + ", but " + Doubt);
  return ifComplete(E, refuted(Detail), true);
}

Verification judgeUnsetDownload(const Evidence &E) {
  RecordList Copies = E.eventsHere("copy");
  const char *Doubt = nullptr;
  for (const Record *Copy : Copies) {
    int64_t Unset = Copy->number("unset"), Bytes = Copy->number("bytes");
    if (Unset && succeeded(*Copy))
      return confirmed(
          llvm::formatv("{0} of the {1} bytes copied have not been written "
                        "since their allocation",
                        Unset, Bytes),
          {{"bytes", double(Bytes)}, {"unset", double(Unset)}});
    if (!succeeded(*Copy))
      Doubt = "the copy fails";
    else if (!Copy->has("unset"))
      Doubt = Unmarked;
    else if (Copy->number("endsInMark"))
      Doubt = "less than a word is unset, which is too little to tell";
  }
  if (Copies.empty())
    return inconclusive(E.whyUnseen("this copy"));
  return Doubt ? inconclusive(Doubt)
               : E.cleanRun("all that is copied has been written");
}

} // namespace cudamem
