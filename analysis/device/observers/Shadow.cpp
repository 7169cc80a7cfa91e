#include "analysis/device/observers/Shadow.h"

namespace cudamem {

namespace {

constexpr int64_t WordBytes = 4;
} // namespace

void Shadow::add(const Touch &New, uint64_t Span, uint32_t Owner,
                 Conflict Found) {
  const OrderedUse &Use = *New.Whole;
  int64_t Start = addressOf(Use.Made.Object) + New.address();
  for (int64_t Index = Start / WordBytes;
       Index * WordBytes < Start + Use.Made.Lanes.Width; ++Index) {
    // Maps keep the extreme values for themselves.
    Word &Seen = Words[{Span >> 1, Index}];
    auto Check = [&](llvm::ArrayRef<Owned> Earlier) {
      for (const Owned &Old : Earlier)
        if (Old.Whole && Old.Owner != Owner && Old.overlaps(New))
          Found(Old, New);
    };
    Check(Seen.Writes);
    if (Use.writes())
      Check(Seen.Reads);
    auto &Slots = Use.writes() ? Seen.Writes : Seen.Reads;
    if (!Slots[0].Whole)
      Slots[0] = {New, Owner};
    else if (Slots[0].Owner != Owner || !Slots[1].Whole ||
             Slots[1].Owner == Owner)
      Slots[1] = {New, Owner};
  }
}

} // namespace cudamem
