// The requests that a kernel's warps make, summed by the access in the source.

#ifndef CUDAMEM_ANALYSIS_DEVICE_ACCESSLOG_H
#define CUDAMEM_ANALYSIS_DEVICE_ACCESSLOG_H

#include "analysis/facts/KernelFacts.h"
#include "analysis/interpreter/Memory.h"
#include "llvm/ADT/DenseMap.h"

namespace clang {
class Expr;
class FunctionDecl;
} // namespace clang

namespace cudamem {

/// Which warp is running.
struct WarpPosition {
  Shape Block{};
  unsigned Warp = 0;
  bool IsFirstBlock = true;
};

/// One request, and who made it.
struct Sample {
  /// Addresses are offsets into the object.
  Request Lanes;
  ObjectId Object = 0;
  WarpPosition By;
};

struct Tally {
  double Requests = 0, Actual = 0, Ideal = 0;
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
};

/// Identifies an access.
struct AccessSource {
  /// The lvalue or address, and where findings about it go.
  const clang::Expr *Expression = nullptr, *Reported = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  bool IsAddress = false;
  Space In = Space::Global;
  Operation Op = Operation::Load;
  /// The array, for shared memory.
  ObjectId Variable = 0;
  unsigned Width = 0;
  /// The widest access that the compiler could fuse it into.
  unsigned FusableWidth = 0;
  bool IsVolatile = false;
};

struct AccessRecord : AccessSource {
  Tally Plain;
  /// The same requests as pieces of 8-byte and 16-byte ones.
  std::array<Tally, 2> Fused;
  /// The widths that nearby accesses are seen to fill, at most and at least.
  unsigned MostFilled = 0, LeastFilled = MaxAccessBytes;
  double UnknownRequests = 0;
  StandInSet StandIns = 0, Scales = 0;
  /// Those that were overruled to get here at all.
  StandInSet Contradicted = 0;
  bool IsEverLikely = false, IsEverCertain = false;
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

private:
  friend class AccessLog;
  unsigned LastWarp = ~0U, RequestsOfWarp = 0;
  uint64_t LastPattern = 0;
  int64_t LastBase = 0;
  double LastWeight = 0;
};

/// What the interpreter knows about one request.
struct Circumstances {
  double Weight = 1;
  /// Counts the barriers passed.
  unsigned Interval = 0;
  StandInSet Contradicted = 0;
  bool Uncertain = false;
};

class AccessLog {
public:
  explicit AccessLog(unsigned BlockWidth) : BlockWidth(BlockWidth) {}

  void beginWarp(const WarpPosition &Next);
  /// Works out what each wasteful request shares with those around it.
  void endWarp();
  /// The index of the record for \p Source.
  unsigned recordFor(const AccessSource &Source);
  /// Returns the request, or null when its addresses are unknown.
  const Sample *add(unsigned Record, const Value &Address, LaneMask Active,
                    const Circumstances &Now);

  std::deque<AccessRecord> Records;
  /// Changes with each request, by its pattern and cost and nothing else.
  uint64_t Signature = 0;
  /// Counts wasteful requests that may turn out to be pieces of a record.
  uint64_t RecordPieces = 0;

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
  void addFused(AccessRecord &R, uint64_t Pattern, double Weight);
  /// Returns whether the request walks on from the last one.
  bool noteNeighbours(AccessRecord &R, uint64_t Pattern, int64_t Base,
                      bool IsWasteful);
  llvm::ArrayRef<TraceEntry> nearby(size_t Index) const;
  std::pair<int64_t, int64_t> runAround(size_t Index, bool OfAnyKind) const;
  void measureRun(size_t Index);
  bool isSectorUsedUp(size_t Index) const;

  unsigned BlockWidth;
  unsigned Warps = 0;
  Sample Current;
  std::vector<TraceEntry> Trace;
  std::vector<Request> Loads;
  llvm::DenseMap<std::tuple<const clang::Expr *, const clang::Expr *, uint64_t>,
                 unsigned>
      Indices;
};

} // namespace cudamem

#endif
