#include "runtime-verify/verdicts/Allocations.h"

#include "llvm/ADT/STLExtras.h"

namespace cudamem {

Ranges takeFreed(Ranges &Live, const Record &Event) {
  Ranges Freed;
  if (!succeeded(Event))
    return Freed;
  if (Event.Tag == "free")
    Freed.insert(Live.extract(Event.number("address")));
  if (Event.Tag == "reset")
    for (auto [Address, Made] : llvm::make_early_inc_range(Live))
      if (Made->number("gpu") == Event.number("gpu") &&
          Made->text("call") != "cudaMallocAsync")
        Freed.insert(Live.extract(Address));
  return Freed;
}

} // namespace cudamem
