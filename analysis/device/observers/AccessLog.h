// The requests that a kernel's warps make, summed by the access in the source.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_ACCESSLOG_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_ACCESSLOG_H

#include "analysis/device/Sampling.h"
#include "analysis/device/WarpEvents.h"

#include <deque>

namespace cudamem {

struct Tally {
  double Requests = 0, Actual = 0, Ideal = 0;
  /// The cache lines that they touch in global memory, and the range of
  /// offsets.
  double Lines = 0;
  int64_t Lowest = INT64_MAX, Highest = INT64_MIN;
  std::vector<WeightedRequest> Patterns;
  Sample Worst;

  double ratio() const { return Ideal ? Actual / Ideal : 1; }
  Cost add(const Sample &S, uint64_t Pattern, Space In, Operation Op,
           double Weight);

private:
  llvm::SmallVector<uint64_t, 4> PatternKeys;
  double WorstRatio = 0;
  uint64_t LastKey = 0;
  Cost LastCost;
  unsigned LastLines = 0;
};

struct AccessRecord : AccessSource {
  Tally Plain;
  /// The same requests as pieces of 8-byte and 16-byte ones.
  std::array<Tally, 2> Fused;
  /// The widths that nearby accesses are seen to fill, at most and at least.
  unsigned MostFilled = 0, LeastFilled = MaxAccessBytes;
  double UnknownRequests = 0;
  /// Those of the unknown ones for which there is a typical request.
  Tally Typical;
  bool IsScattered = false;
  StandInSet StandIns = 0, Scales = 0;
  /// Those that were overruled to get here at all.
  StandInSet Contradicted = 0;
  bool IsEverLikely = false, IsEverCertain = false, IsEverOutsideFork = false;
  /// The stand-ins lead here, not just a look at a branch's other side.
  bool IsEverTaken = false;

  unsigned RunBytes = 0;
  /// Nearby loads of any pattern use most of the sectors that it touches.
  bool SharesSectors = false;
  bool RunFillsSectors = false, WalksInLoop = false;
  /// The first address of thread (0, 0) and of thread (0, 1).
  std::optional<int64_t> AtOrigin, AtSecondRow;
  /// For each warp of the first block, a hash of its first two requests.
  llvm::SmallVector<uint64_t, 4> Openings;

  /// What the hardware sees.
  const Tally &issued() const;

  /// Its latest request, and how many that warp has made.
  struct {
    unsigned Warp = ~0U, Count = 0;
    uint64_t Pattern = 0;
    int64_t Base = 0;
    double Weight = 0;
  } Last;
};

class AccessLog final : public WarpObserver {
public:
  AccessLog(unsigned BlockWidth, Interest &Shown)
      : BlockWidth(BlockWidth), Shown(Shown) {}

  void warpStarted(const WarpPosition &, double Warps) override;
  /// Works out what each wasteful request shares with those around it.
  void warpEnded() override;
  void accessed(const AccessEvent &E) override;
  void passedBarrier(const BarrierEvent &) override { ++Interval; }
  void called(const Call &, CallKind How) override {
    HasCalledUnseen |= How == CallKind::Unseen;
  }

  const std::deque<AccessRecord> &records() const { return Records; }
  /// How many warps the first one stood for.
  double firstWeight() const { return FirstWeight; }
  /// Whether the log may lack the accesses of some call.
  bool hasCalledUnseen() const { return HasCalledUnseen; }

private:
  struct TraceEntry {
    unsigned Record, Interval;
    uint64_t Pattern;
    /// The first lane covers these bytes, in the iterations that it stands for.
    int64_t Base, Bytes;
    bool IsWasteful;
    /// An index into `Loads`, for a load from global memory.
    std::optional<unsigned> Load;
  };
  static void addFused(AccessRecord &R, const Sample &Current, uint64_t Pattern,
                       double Weight);
  void addUnknown(AccessRecord &R, const AccessEvent &E) const;
  /// Returns whether the request walks on from the last one.
  bool noteNeighbours(AccessRecord &R, const Sample &Current, uint64_t Pattern,
                      int64_t Base, bool IsWasteful);
  llvm::ArrayRef<TraceEntry> nearby(size_t Index) const;
  std::pair<int64_t, int64_t> runAround(size_t Index, bool OfAnyKind) const;
  void measureRun(size_t Index);
  bool isSectorUsedUp(size_t Index) const;

  unsigned BlockWidth;
  Interest &Shown;
  std::deque<AccessRecord> Records;
  /// These count the warps run and the barriers passed.
  unsigned Warps = 0, Interval = 0;
  WarpPosition Running;
  double FirstWeight = 0;
  bool HasCalledUnseen = false;
  std::vector<TraceEntry> Trace;
  std::vector<Request> Loads;
};

} // namespace cudamem

#endif
