#include "analysis/host/History.h"

#include "analysis/facts/Budgets.h"

namespace cudamem {

Extent Extent::of(const Value &Address, const Value &Bytes) {
  return {Address.Symbol ? 0 : offsetOf(Address.Bits),
          Bytes.Symbol ? 0 : std::clamp<int64_t>(Bytes.Bits, 0, ToTheEnd),
          Address.Symbol, Bytes.Symbol};
}

bool Extent::mayOverlap(const Extent &Other) const {
  auto EndsBefore = [](const Extent &A, const Extent &B) {
    return A.isConcrete() && !B.OffsetSymbol && A.Offset + A.Size <= B.Offset;
  };
  return !EndsBefore(*this, Other) && !EndsBefore(Other, *this);
}

bool Extent::covers(const Extent &Inner) const {
  return *this == Inner || *this == Extent() ||
         (isConcrete() && Inner.isConcrete() && Offset <= Inner.Offset &&
          Inner.Offset + Inner.Size <= Offset + Size);
}

uint32_t History::add(const Write &Next) {
  Writes.push_back(Next);
  return Writes.size() - 1;
}

uint32_t History::lastWrite(uint32_t Version, const Extent &Range) const {
  for (unsigned Searched = 0; Version && Searched < budget::MaxWritesSearched;
       ++Searched, Version = Writes[Version].Previous)
    if (Writes[Version].Range.mayOverlap(Range))
      return Version;
  return 0;
}

const Write *History::coveringWrite(uint32_t Version,
                                    const Extent &Range) const {
  uint32_t Last = lastWrite(Version, Range);
  return Last && Writes[Last].Range.covers(Range) ? &Writes[Last] : nullptr;
}

std::optional<Identity> History::identity(uint32_t Version,
                                          const Extent &Range) const {
  uint32_t Last = lastWrite(Version, Range);
  if (!Last)
    return std::nullopt;
  const Write &W = Writes[Last];
  if (W.Source && W.Range == Range)
    return W.Source;
  if (W.Source && W.Range.isConcrete() && W.Range.covers(Range) &&
      W.Source->Range.isConcrete()) {
    Extent Part = Range;
    Part.Offset += W.Source->Range.Offset - W.Range.Offset;
    return Identity{W.Source->Version, Part};
  }
  return Identity{Last, Range};
}

} // namespace cudamem
