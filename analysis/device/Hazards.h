// Requests that are wrong, not slow: those that leave their object, and those
// that race in shared memory. Only requests that surely happen are given here.

#ifndef CUDAMEM_ANALYSIS_DEVICE_HAZARDS_H
#define CUDAMEM_ANALYSIS_DEVICE_HAZARDS_H

#include "analysis/device/AccessLog.h"

#include <map>

namespace cudamem {

/// One lane's part in a request.
struct LaneUse {
  unsigned Record = 0, Lane = 0;
  Sample Made;
};

class Hazards {
public:
  void checkBounds(unsigned Record, const Sample &S, int64_t Bytes);
  /// \p Barrier names the last barrier passed, the same way in every warp.
  /// \p Stored is the value of a store, if that is a constant.
  void addShared(unsigned Record, const Sample &S, Operation Op,
                 uint64_t Barrier, std::optional<int64_t> Stored);
  bool hasSharedUses() const { return !Intervals.empty(); }
  /// Pairs of a write and another use, at most one for each pair of accesses.
  std::vector<std::pair<LaneUse, LaneUse>> races() const;

  /// By record.
  std::map<unsigned, LaneUse> Escapes;

private:
  struct Use {
    unsigned Record;
    Operation Op;
    Sample Made;
    std::optional<int64_t> Stored;
  };
  struct Interval {
    std::vector<Use> Uses;
    bool HasStore = false;
  };
  /// In order of first use, for a stable report.
  std::vector<Interval> Intervals;
  llvm::DenseMap<std::pair<uint64_t, ObjectId>, unsigned> Indices;
};

} // namespace cudamem

#endif
