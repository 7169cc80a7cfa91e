#include "analysis/hardware/Transactions.h"

#include "analysis/hardware/Lanes.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace cudamem {
namespace {

/// The distinct values of `Address >> Shift` among some lanes.
class DistinctUnits {
public:
  DistinctUnits(const Request &R, LaneMask Lanes, unsigned Shift) {
    int64_t Highest = INT64_MIN;
    for (unsigned Lane : lanes(Lanes)) {
      int64_t Unit = R.Addresses[Lane] >> Shift;
      // Addresses mostly rise with the lane, which needs no search.
      if (Unit > Highest || !Count)
        Highest = Unit;
      else if (Unit == Highest || std::find(begin(), end(), Unit) != end())
        continue;
      Units[Count++] = Unit;
    }
  }
  const int64_t *begin() const { return Units.data(); }
  const int64_t *end() const { return Units.data() + Count; }
  unsigned size() const { return Count; }

private:
  std::array<int64_t, WarpSize> Units;
  unsigned Count = 0;
};

Cost withIdeal(unsigned Actual, const Request &R, unsigned UnitBytes) {
  unsigned Packed = llvm::divideCeil(laneCount(R.Active) * R.Width, UnitBytes);
  return {Actual, std::min(Actual, Packed)};
}

bool pairsShareAddresses(const Request &R, unsigned Distance) {
  for (unsigned Lane : lanes(R.Active)) {
    unsigned Partner = Lane ^ Distance;
    if ((R.Active & laneBit(Partner)) &&
        R.Addresses[Partner] != R.Addresses[Lane])
      return false;
  }
  return true;
}

/// How many consecutive lanes shared memory serves together.
unsigned groupSize(const Request &R, Operation Op) {
  if (R.Width <= BankBytes)
    return WarpSize;
  unsigned Size = BankCount * BankBytes / R.Width;
  bool Merges = Op == Operation::Load &&
                (pairsShareAddresses(R, 1) || pairsShareAddresses(R, 2));
  return Merges ? Size * 2 : Size;
}

/// A wide access is aligned, so its later words queue just as its first does.
Conflict busiestBank(const Request &R, LaneMask Group) {
  std::array<uint8_t, BankCount> Words{};
  Conflict Worst;
  for (int64_t Word : DistinctUnits(R, Group, 2)) {
    unsigned Bank = Word & (BankCount - 1);
    if (++Words[Bank] > Worst.Degree)
      Worst = {Group, Bank, Words[Bank]};
  }
  return Worst;
}

template <class Visitor>
void forEachGroup(const Request &R, Operation Op, Visitor Visit) {
  unsigned Size = groupSize(R, Op);
  for (unsigned First = 0; First < WarpSize; First += Size)
    Visit(busiestBank(R, R.Active & (firstLanes(Size) << First)));
}

} // namespace

Cost countSectors(const Request &R) {
  return withIdeal(DistinctUnits(R, R.Active, 5).size(), R, SectorBytes);
}

unsigned countLines(const Request &R) {
  return DistinctUnits(R, R.Active, /*Shift=*/7).size();
}

Cost countWavefronts(const Request &R, Operation Op) {
  unsigned Passes = 0;
  forEachGroup(R, Op, [&](const Conflict &C) { Passes += C.Degree; });
  return withIdeal(Passes, R, BankCount * BankBytes);
}

Cost countBroadcasts(const Request &R) {
  unsigned Words = DistinctUnits(R, R.Active, 2).size();
  return {Words, std::min(Words, 1U)};
}

Cost costOf(const Request &R, Space In, Operation Op) {
  if (In == Space::Shared)
    return countWavefronts(R, Op);
  return In == Space::Constant ? countBroadcasts(R) : countSectors(R);
}

Conflict worstConflict(const Request &R, Operation Op) {
  Conflict Worst;
  forEachGroup(R, Op, [&](const Conflict &C) {
    if (C.Degree > Worst.Degree)
      Worst = C;
  });
  for (unsigned Lane : lanes(Worst.Lanes))
    if (bankOf(R.Addresses[Lane]) != Worst.Bank)
      Worst.Lanes &= ~laneBit(Lane);
  return Worst;
}

} // namespace cudamem
