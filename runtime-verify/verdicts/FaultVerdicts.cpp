#include "analysis/hardware/Lanes.h"
#include "runtime-verify/verdicts/Traces.h"
#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {
namespace {

/// For a \p Summary that shows no fault.
Verification cleanTrace(const Evidence &E, const Record &Summary,
                        const llvm::Twine &Detail) {
  if (Summary.number("dependsOnMemory"))
    return inconclusive(FromMemory);
  return ifComplete(E, refuted(Detail + launchText(E)), true);
}

/// Such as "bytes 4096 to 4223".
std::string bytesTouched(const Request &R) {
  int64_t Lowest = INT64_MAX, Highest = INT64_MIN;
  for (unsigned Lane : lanes(R.Active)) {
    Lowest = std::min(Lowest, R.Addresses[Lane]);
    Highest = std::max(Highest, R.Addresses[Lane]);
  }
  return llvm::formatv("bytes {0} to {1}", Lowest, Highest + R.Width - 1);
}

} // namespace

Verification judgeBounds(const Evidence &E) {
  std::optional<Verification> Within;
  for (const Record *Extent : withTag(E.Results, "extent")) {
    int64_t Begin = Extent->number("begin"), End = Extent->number("end");
    int64_t Bytes = Extent->number("bytes");
    if (!Bytes)
      Bytes = E.Found.Evidence.Access->ObjectBytes.value_or(0);
    if (!Bytes && E.Found.Evidence.Access->In != Space::Shared)
      return inconclusive("the size of the object is not known");
    Verification V = confirmed(
        llvm::formatv("it touches bytes {0} to {1} of an object of {2}{3}",
                      Begin, End - 1, Bytes, launchText(E)),
        {{"begin", double(Begin)},
         {"end", double(End)},
         {"bytes", double(Bytes)}});
    if (Begin < 0 || End > Bytes)
      return V;
    V.Result = Verdict::Refuted;
    Within = Extent->number("dependsOnMemory") ? inconclusive(FromMemory) : V;
  }
  return Within ? ifComplete(E, *Within, true) : unreached(E);
}

Verification judgeTail(const Evidence &E) {
  const Record *Lanes = E.result("lanes");
  if (!Lanes)
    return unreached(E);
  // The witness's warp holds the last item and the threads after it.
  const Request &Witness = E.Found.Evidence.Access->Lanes;
  if (Lanes->number("matched") == Witness.Active)
    return confirmed(
        "the threads past the count store too: their warp writes " +
        bytesTouched(Witness) + launchText(E));
  if (Lanes->number("matched") != Lanes->number("made"))
    return inconclusive("the threads store to other bytes than the finding's");
  return cleanTrace(E, *Lanes, "the last threads of the warp do not store");
}

Verification judgeAlignment(const Evidence &E) {
  if (const Record *Wrong = E.result("misaligned"))
    return confirmed(
        llvm::formatv("an instruction moves {0} bytes at an address that is "
                      "{1} past a multiple of {0}{2}",
                      Wrong->number("width"), Wrong->number("remainder"),
                      launchText(E)),
        {{"width", double(Wrong->number("width"))},
         {"remainder", double(Wrong->number("remainder"))}});
  unsigned Width = E.Found.Evidence.Access->Lanes.Width;
  std::optional<Verification> Clean;
  for (const Record *Aligned : withTag(E.Results, "aligned")) {
    // Another build, such as one for debugging, may differ in both.
    if (Aligned->number("width") < Width)
      return inconclusive("nvcc moves only " + Aligned->text("width") +
                          " bytes at a time here, and those are aligned");
    if (Aligned->number("startsOff"))
      return inconclusive("the addresses are aligned only because the "
                          "variable happens to start off a multiple of " +
                          llvm::Twine(Width));
    Clean = cleanTrace(E, *Aligned,
                       "every address is a multiple of " + llvm::Twine(Width));
  }
  return Clean ? *Clean : unreached(E);
}

Verification judgeWrappedIndex(const Evidence &E) {
  const Record *Lanes = E.result("lanes");
  if (!Lanes)
    return unreached(E);
  const Request &Witness = E.Found.Evidence.Access->Lanes;
  if (Lanes->number("matched") == Witness.Active)
    return confirmed("the warp uses the wrapped offsets, " +
                     bytesTouched(Witness) + launchText(E));
  if (Lanes->number("unwrapped") & ~Lanes->number("matched"))
    return inconclusive("nvcc computes this offset in 64 bits, as it may where "
                        "a signed integer overflows; another build may not");
  if (Lanes->number("made") != Witness.Active)
    return unreached(E);
  return cleanTrace(E, *Lanes, "the warp does not use the wrapped offsets");
}

} // namespace cudamem
