// Uses of a shared array at places that data chooses. They race when every
// choice of places does, or every choice that is not contrived.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_SCATTERS_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_SCATTERS_H

#include "analysis/device/observers/LaunchView.h"
#include "analysis/device/observers/Shadow.h"

namespace cudamem {

class Scatters {
public:
  /// Keeps \p E if it is such a use. \p Use is its record, with no addresses.
  void add(const AccessEvent &E, const OrderedUse &Use);

  /// Adds each to \p Placed at an element that only another warp stores to, if
  /// the block stores to all of the array between the same barriers.
  void placeAmong(std::vector<OrderedUse> &Placed) const;
  /// Updates with no atomic, by more threads than there are elements.
  void findCrowds(Profile &Out) const;

private:
  struct Scatter {
    OrderedUse Use;
    int64_t ArrayBytes;
  };

  std::vector<Scatter> All;
};

} // namespace cudamem

#endif
