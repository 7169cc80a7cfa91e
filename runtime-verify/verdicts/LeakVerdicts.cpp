#include "runtime-verify/verdicts/Allocations.h"
#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace cudamem {
namespace {

/// The finding's line may lead to several allocations, and the allocating line
/// may serve several callers.
std::set<const Record *> flaggedAllocations(const Evidence &E) {
  RecordList Here = E.eventsHere("allocate");
  std::set<const Record *> Both;
  for (const Record *Made : E.eventsAt("allocate", "allocation"))
    if (succeeded(*Made) && llvm::binary_search(Here, Made))
      Both.insert(Made);
  return Both;
}

struct Losses {
  /// Those that no call frees, and their size.
  uint64_t Count = 0, Bytes = 0;
  /// The line allocates again while one of them is live.
  bool PileUp = false;
};

Losses lossesOf(const Evidence &E, const std::set<const Record *> &Flagged) {
  Losses Lost;
  Ranges Live;
  const Record *Latest = nullptr;
  auto Lose = [&](const Ranges &Left) {
    for (const Record *Made : llvm::make_second_range(Left))
      if (Flagged.contains(Made)) {
        ++Lost.Count;
        Lost.Bytes += Made->number("bytes");
        Lost.PileUp |= Made != Latest;
      }
  };
  for (const Record &Event : E.Program) {
    // An address that is handed out again was freed, if not in sight.
    if (Event.Tag == "allocate" && succeeded(Event))
      Live[Event.number("address")] = &Event;
    if (Flagged.contains(&Event))
      Latest = &Event;
    // A static object's destructor comes too late, but it has the pointer.
    if (Event.Tag == "free" &&
        Event.text("status") == "cudaErrorCudartUnloading")
      Live.erase(Event.number("address"));
    Ranges Freed = takeFreed(Live, Event);
    // Many programs end with a reset, which makes up for nothing.
    if (Event.Tag == "reset")
      Lose(Freed);
  }
  Lose(Live);
  return Lost;
}

} // namespace

Verification judgeLeak(const Evidence &E) {
  std::set<const Record *> Flagged = flaggedAllocations(E);
  if (Flagged.empty())
    return inconclusive(E.whyUnseen("this allocation"));
  Losses Lost = lossesOf(E, Flagged);
  if (!Lost.Count)
    return E.cleanRun("each allocation of this line is freed");
  std::string Detail =
      llvm::formatv("{0} of {1} {2} never freed: {3}", Lost.Count,
                    counted(Flagged.size(), "allocation"),
                    Lost.Count == 1 ? "is" : "are", bytesText(Lost.Bytes));
  // Only a note says that the loss happens just once.
  const char *Doubt = !E.sawEnd() ? "the program's run was not seen to its end"
                      : !Lost.PileUp && E.Found.Severity != Level::Note
                          ? "nothing piles up in this run"
                          : nullptr;
  Verification V =
      Doubt ? inconclusive(Detail + ", but " + Doubt) : confirmed(Detail);
  V.Measurements = {{"allocations", double(Lost.Count)},
                    {"bytes", double(Lost.Bytes)}};
  return V;
}

} // namespace cudamem
