#include "tool/output/LaneMap.h"

#include "analysis/hardware/Lanes.h"
#include "tool/output/Wording.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace cudamem {
namespace {

std::string drawRow(llvm::StringRef Label, const Request &Lanes, Space In,
                    Operation Op) {
  constexpr llvm::StringLiteral Digits = "0123456789abcdefghijklmnopqrstuv";
  LaneMap Map = mapLanes(Lanes, In, Op);
  std::string Cells;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
    Cells += Map.Active & laneBit(Lane) ? Digits[Map.Slots[Lane]] : '.';
    if (Lane % 8 == 7)
      Cells += ' ';
  }
  return llvm::formatv("{0,-7} {1} {2}", Label, Cells,
                       costText(Map.Counted.Actual, In));
}

} // namespace

LaneMap mapLanes(const Request &Lanes, Space In, Operation Op) {
  LaneMap Map{.Active = Lanes.Active, .Counted = costOf(Lanes, In, Op)};
  if (In == Space::Shared) {
    for (unsigned Lane : lanes(Lanes.Active))
      Map.Slots[Lane] = bankOf(Lanes.Addresses[Lane]);
    if (Map.Counted.Actual > Map.Counted.Ideal)
      Map.Queued = worstConflict(Lanes, Op).Lanes;
    return Map;
  }
  std::set<int64_t> Sectors;
  for (unsigned Lane : lanes(Lanes.Active))
    Sectors.insert(sectorOf(Lanes.Addresses[Lane]));
  for (unsigned Lane : lanes(Lanes.Active))
    Map.Slots[Lane] = std::distance(
        Sectors.begin(), Sectors.find(sectorOf(Lanes.Addresses[Lane])));
  return Map;
}

const char *slotName(Space In) {
  return In == Space::Shared ? "bank" : "sector";
}

std::vector<std::string> drawLanes(const Request &Lanes, Space In, Operation Op,
                                   const std::optional<Request> &Remedied) {
  std::vector<std::string> Rows{"lane    0        8        16       24",
                                drawRow(slotName(In), Lanes, In, Op)};
  if (Remedied)
    Rows.push_back(drawRow("fixed", *Remedied, In, Op));
  return Rows;
}

const AccessWitness *pictured(const Witness &Evidence) {
  const std::optional<AccessWitness> &Access = Evidence.Access;
  bool IsCostly = Access && hasLaneMap(Access->In) && Access->Lanes.Active &&
                  Access->Actual > Access->Ideal;
  return IsCostly && !Evidence.OtherAccess ? &*Access : nullptr;
}

} // namespace cudamem
