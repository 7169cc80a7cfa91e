#include "analysis/interpreter/TripEstimator.h"

#include "analysis/interpreter/Arithmetic.h"

namespace cudamem {

void TripEstimator::observe(std::optional<Value> NewGap, bool IsNext) {
  if (Gap && NewGap && IsNext)
    EarlierClosing = std::exchange(
        Closing, compute(Operator::Subtract, *Gap, *NewGap, LongType));
  Gap = std::move(NewGap);
}

uint64_t TripEstimator::tripsLeft(LaneMask Active) const {
  if (!Gap || !Closing || ((Gap->Unknown | Closing->Unknown) & Active) ||

      (EarlierClosing && (~equalLanes(*Closing, *EarlierClosing) & Active)))
    return 0;
  uint64_t Fewest = UINT64_MAX;
  for (unsigned Lane : lanes(Active)) {
    int64_t Step = Closing->at(Lane);
    if (Step <= 0 || Gap->at(Lane) <= 0)
      return 0;
    Fewest = std::min<uint64_t>(Fewest, (Gap->at(Lane) - 1) / Step + 1);
    if (!Gap->PerLane && !Closing->PerLane)
      break;
  }
  return Fewest;
}

} // namespace cudamem
