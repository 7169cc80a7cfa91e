#include "analysis/interpreter/Value.h"

namespace cudamem {

bool Value::isUniform(LaneMask Lanes) const {
  if (Unknown & Lanes)
    return LanesAgree;
  if (!PerLane)
    return true;
  int64_t First = first(Lanes);
  for (unsigned Lane : lanes(Lanes))
    if (PerLane->Of[Lane] != First)
      return false;
  return true;
}

LaneMask Value::nonZero() const {
  if (!PerLane)
    return Bits ? ~Unknown : 0;
  LaneMask Set = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Set |= LaneMask(PerLane->Of[Lane] != 0) << Lane;
  return Set & ~Unknown;
}

Value blend(LaneMask Lanes, const Value &Chosen, const Value &Rest) {
  if (Lanes == AllLanes)
    return Chosen;
  if (!Lanes)
    return Rest;
  Value Result = Chosen;
  Result.dependOn(Rest);
  Result.Scales |= Rest.Scales;
  Result.Doubts.addIf(Doubt::Target, Rest.mayBeElsewhere());
  Result.Unknown = (Chosen.Unknown & Lanes) | (Rest.Unknown & ~Lanes);
  Result.LanesAgree = false;
  Result.DataStep = 0;
  bool HasBits =
      Result.Unknown != AllLanes || Result.Kind == ValueKind::Pointer;
  if (HasBits && (Chosen.PerLane || Rest.PerLane || Chosen.Bits != Rest.Bits))
    Result.fill([&](unsigned Lane) {
      return Lanes & laneBit(Lane) ? Chosen.at(Lane) : Rest.at(Lane);
    });
  return Result;
}

LaneMask equalLanes(const Value &A, const Value &B) {
  LaneMask Known = ~(A.Unknown | B.Unknown);
  if (!Known || (A.PerLane && A.PerLane == B.PerLane))
    return Known;
  if (!A.PerLane && !B.PerLane)
    return A.Bits == B.Bits ? Known : 0;
  LaneMask Equal = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Equal |= LaneMask(A.at(Lane) == B.at(Lane)) << Lane;
  return Equal & Known;
}

bool isSame(const Value &A, const Value &B) {
  if (A.Unknown || B.Unknown || A.Symbol != B.Symbol)
    return false;
  return A.Symbol || A.Bits == B.Bits;
}

} // namespace cudamem
