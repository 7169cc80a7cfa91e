#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

namespace cudamem {
namespace {

/// The fate of a copy's bytes is looked for this many events ahead.
constexpr size_t LookAhead = 2000;

struct Copies {
  double Made = 0, Needless = 0, Bytes = 0, Nanoseconds = 0;

  void add(const Record &Copy, bool IsNeedless) {
    ++Made;
    Needless += IsNeedless;
    Bytes += IsNeedless ? double(Copy.number("bytes")) : 0;
    Nanoseconds += IsNeedless ? double(Copy.number("nanoseconds")) : 0;
  }
  /// The first copy of a loop is needed, and so is one after each change.
  bool areMostlyNeedless() const {
    return Needless && 2 * Needless >= Made - 1;
  }
};

Verification unseen(const Evidence &E, const std::string &Reason) {
  const Record *Timed = E.result("copy-time");
  if (!Timed)
    return inconclusive(Reason);
  double Nanoseconds = double(Timed->number("nanoseconds"));
  return inconclusive(Reason + "; such a copy of " + Timed->text("bytes") +
                          " bytes takes " + timeText(Nanoseconds),
                      {{"bytes", double(Timed->number("bytes"))},
                       {"nanoseconds", Nanoseconds}});
}

/// Nothing when the events cannot tell.
using CopyTest = llvm::function_ref<std::optional<bool>(const Record &)>;

/// Counts the flagged copies that \p IsNeedless holds for, which \p Did
/// describes. Each way of reaching the line is judged apart, as a helper may
/// have one careless caller among many.
Verification judgeCopies(const Evidence &E, llvm::StringRef Did,
                         CopyTest IsNeedless, bool NeedsRepeats,
                         const char *Unknown = "the copy could not be read") {
  std::map<std::string, Copies> ByCaller;
  Copies All;
  bool SomeUnknown = false;
  for (const Record *Copy : E.eventsHere("copy")) {
    if (!succeeded(*Copy))
      continue;
    std::optional<bool> Needless = IsNeedless(*Copy);
    SomeUnknown |= !Needless;
    for (Copies *Sum : {&All, &ByCaller[Copy->text("stack")]})
      Sum->add(*Copy, Needless.value_or(false));
  }
  if (!All.Made)
    return unseen(E, E.whyUnseen("this copy"));
  std::string Detail = llvm::formatv(
      "{0} of {1} copies {2}", uint64_t(All.Needless), uint64_t(All.Made), Did);
  std::vector<Measurement> Figures{{"copies", All.Made},
                                   {"needless", All.Needless},
                                   {"bytes", All.Bytes},
                                   {"nanoseconds", All.Nanoseconds}};
  if (llvm::any_of(llvm::make_second_range(ByCaller),
                   std::mem_fn(&Copies::areMostlyNeedless)))
    return confirmed(Detail + ", which took " + timeText(All.Nanoseconds),
                     Figures);
  if (SomeUnknown)
    return unseen(E, Unknown);
  if (NeedsRepeats && All.Made < 2)
    return unseen(E, "the program made this copy only once");
  if (!E.sawWholeRun())
    return unseen(E,
                  Detail + ", but the program's run was not seen to its end");
  return refuted(Detail, Figures);
}

bool overlaps(int64_t Begin, int64_t Bytes, int64_t OtherBegin,
              int64_t OtherBytes) {
  return Begin < OtherBegin + OtherBytes && OtherBegin < Begin + Bytes;
}

/// Whether a copy's bytes are overwritten before anything can have read them.
std::optional<bool> diesUnread(const Record &Copy,
                               llvm::ArrayRef<Record> Later) {
  int64_t To = Copy.number("to"), Bytes = Copy.number("bytes");
  // The host's own reads and a kernel's use of a symbol leave no event.
  bool MayBeRead = Copy.text("toSpace") != "device";
  bool IsSymbol = Copy.text("call").find("Symbol") != std::string::npos;
  for (const Record &Next : Later.take_front(LookAhead)) {
    if (Next.Tag == "launch") {
      MayBeRead |= IsSymbol || !Next.has("argument");
      for (const std::string &Pointer : Next.all("device"))
        if (Numbers P = parseNumbers(Pointer, 6);
            overlaps(To, Bytes, P[3], P[4]))
          MayBeRead = true;
    }
    if (Next.Tag == "copy" &&
        overlaps(To, Bytes, Next.number("from"), Next.number("bytes")))
      return false;
    if ((Next.Tag == "copy" || Next.Tag == "fill") && Next.number("to") <= To &&
        Next.number("to") + Next.number("bytes") >= To + Bytes)
      return MayBeRead ? std::nullopt : std::optional(true);
  }
  return Later.size() > LookAhead ? std::nullopt : std::optional(false);
}

} // namespace

Verification judgeUnchanged(const Evidence &E) {
  const std::optional<CopyWitness> &Witness = E.Found.Evidence.Copy;
  bool RepeatsItself =
      !Witness || !Witness->Other || *Witness->Other == E.Found.Where;
  return judgeCopies(
      E, "moved bytes that were already there",
      [](const Record &Copy) -> std::optional<bool> {
        if (!Copy.has("toContent") || !Copy.has("fromContent"))
          return std::nullopt;
        return Copy.text("toContent") == Copy.text("fromContent");
      },
      RepeatsItself);
}

Verification judgeFreshBuffer(const Evidence &E) {
  std::set<std::string> Sent;
  return judgeCopies(
      E, "sent the same bytes again",
      [&](const Record &Copy) -> std::optional<bool> {
        if (!Copy.has("fromContent"))
          return std::nullopt;
        return !Sent.insert(Copy.text("fromContent")).second;
      },
      true);
}

Verification judgeBounce(const Evidence &E) {
  return judgeCopies(
      E, "uploaded bytes just as they had been downloaded",
      [&](const Record &Copy) -> std::optional<bool> {
        int64_t From = Copy.number("from"), Bytes = Copy.number("bytes");
        llvm::ArrayRef<Record> Earlier(E.Program.begin(), &Copy);
        for (const Record &Past : llvm::reverse(Earlier.take_back(LookAhead))) {
          if (Past.Tag != "copy" ||
              !overlaps(From, Bytes, Past.number("to"), Past.number("bytes")))
            continue;
          if (Past.number("to") != From || Past.number("bytes") != Bytes ||
              !Past.has("fromContent"))
            return std::nullopt;
          return Past.text("fromContent") == Copy.text("fromContent");
        }
        return Earlier.size() > LookAhead ? std::nullopt : std::optional(false);
      },
      false, "the upload and the download are of different ranges");
}

Verification judgeOverwritten(const Evidence &E) {
  return judgeCopies(
      E, "were overwritten before a kernel or copy was given them",
      [&](const Record &Copy) {
        return diesUnread(Copy, {&Copy + 1, E.Program.end()});
      },
      false, "a kernel or the host may have read the bytes unseen");
}

Verification judgeConstantUpload(const Evidence &E) {
  return judgeCopies(
      E, "sent one value over and over",
      [](const Record &Copy) -> std::optional<bool> {
        if (!Copy.has("fromConstant"))
          return std::nullopt;
        return Copy.number("fromConstant") != 0;
      },
      false);
}

Verification judgeSmallCopies(const Evidence &E) {
  const Record *Last = nullptr;
  return judgeCopies(
      E, "started where the one before ended",
      [&](const Record &Copy) -> std::optional<bool> {
        const Record *Before = std::exchange(Last, &Copy);
        return Before && llvm::any_of(std::array{"to", "from"}, [&](auto *End) {
                 return Before->number(End) + Before->number("bytes") ==
                        Copy.number(End);
               });
      },
      true);
}

Verification judgePageableAsync(const Evidence &E) {
  return judgeCopies(
      E, "used pageable memory",
      [](const Record &Copy) -> std::optional<bool> {
        return Copy.text("fromSpace") == "pageable" ||
               Copy.text("toSpace") == "pageable";
      },
      false);
}

} // namespace cudamem
