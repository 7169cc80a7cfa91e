// What a check asks to have changed, in terms of places and numbers. Each has a
// file in this folder that turns it into edits, or declines.

#ifndef CUDAMEM_REWRITES_CHANGE_H
#define CUDAMEM_REWRITES_CHANGE_H

#include "findings/Finding.h"

#include <variant>

namespace cudamem {

/// Another layout for a shared array, made by changing each index.
struct Reindex {
  /// The declaration, and every access that was run.
  Place Array;
  std::vector<Place> Accesses;
  bool IsDynamic = false;
  /// As in `Relayout`.
  uint64_t RowBytes = 0, PadBytes = 0, UnitBytes = 0, Period = 0, RowsAlike = 1;
};

/// The warp runs the loop around the access for each of its threads in turn.
struct ShareRows {
  Place Access;
  unsigned Unrolled = 1;
};

/// Neighbouring lanes step along y, and not along x.
struct SwapAxes {
  Place Access;
};

/// The values of a store change hands in shared memory, so that it alone has
/// its axes swapped.
struct StageThroughTile {
  Place Store;
};

/// The struct that the access moves gets an alignment, and so wider pieces.
struct AlignRecord {
  Place Access;
  unsigned Bytes = 0;
};

struct AddBarrier {
  Place One, Other;
};

/// Threads return if their index in the grid is not below a parameter.
struct GuardTail {
  Place Access;
  std::string Count;
};

struct WidenIndex {
  Place Arithmetic;
};

struct DropCopy {
  Place Call;
};

struct HoistCopy {
  Place Call, Loop;
  bool LoopSurelyRuns = false;
};

using Change =
    std::variant<Reindex, ShareRows, SwapAxes, StageThroughTile, AlignRecord,
                 AddBarrier, GuardTail, WidenIndex, DropCopy, HoistCopy>;

} // namespace cudamem

#endif
