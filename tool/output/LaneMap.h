// Where each lane of a request lands: the data behind every picture.

#ifndef CUDAMEM_TOOL_OUTPUT_LANEMAP_H
#define CUDAMEM_TOOL_OUTPUT_LANEMAP_H

#include "findings/Witness.h"

namespace cudamem {

struct LaneMap {
  /// Each active lane's bank, or the rank of its sector among those touched.
  std::array<unsigned, WarpSize> Slots{};
  LaneMask Active = 0;
  /// The lanes that queue on the busiest bank.
  LaneMask Queued = 0;
  Cost Counted;
};

LaneMap mapLanes(const Request &Lanes, Space In, Operation Op);

/// "bank" or "sector".
const char *slotName(Space In);

/// A ruler and a row for the request, and another for \p Remedied. A lane is
/// one character: its slot in base 32, or a dot when it is inactive.
std::vector<std::string> drawLanes(const Request &Lanes, Space In, Operation Op,
                                   const std::optional<Request> &Remedied);

/// Whether the space has banks or sectors to draw.
inline bool hasLaneMap(Space In) {
  return In == Space::Global || In == Space::Shared;
}

/// The access behind a finding, when a picture of its lanes explains it.
const AccessWitness *pictured(const Witness &Evidence);

} // namespace cudamem

#endif
