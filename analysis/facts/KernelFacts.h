// What running a kernel's warps showed, free of the AST.

#ifndef CUDAMEM_ANALYSIS_FACTS_KERNELFACTS_H
#define CUDAMEM_ANALYSIS_FACTS_KERNELFACTS_H

#include "analysis/facts/BlockFacts.h"
#include "findings/Coverage.h"
#include "findings/Report.h"

namespace cudamem {

/// A `__shared__` or `__constant__` variable.
struct DeviceVariable {
  std::string Name;
  Place Where;
  /// 0 for `extern __shared__`.
  uint64_t Bytes = 0;
  uint64_t ElementBytes = 0;
  /// The elements in a row, or 0 for an array of one dimension.
  uint64_t Columns = 0;
  /// The row length as written, when the code only uses single elements.
  std::optional<Place> ColumnsText;
  /// A sum may be appended to that text without parentheses.
  bool ColumnsTextIsSimple = true;
  /// In a kernel's list: longer rows keep what that kernel does in every build,
  /// as long as they fit.
  bool MayBePadded = false;
  /// Likewise, but only in the builds and launches that were analysed.
  bool StaysInRows = false;
  uint64_t Alignment = 1;
};

/// One instantiation of a `__global__` function.
struct Kernel {
  /// With template arguments, and without.
  std::string Name, Function;
  Place Where;
  /// Its own and those of all that it calls.
  std::vector<DeviceVariable> Shared;
  uint64_t StaticSharedBytes = 0;
  std::optional<unsigned> MaxThreads;
  /// From `__block_size__` and `__cluster_dims__`.
  std::optional<Shape> FixedBlock, Cluster;
  /// Its launches give the number of clusters, not of blocks.
  bool CountsClusters = false;
  /// It calls `wmma`, whose matrices need plain rows of a multiple of 16 bytes.
  bool MovesMatrices = false;
  /// Its pointers are `__restrict__`, so its loads need not wait for stores.
  bool RestrictsPointers = false;
  /// It calls CuTe, whose layouts take a swizzle as a type.
  bool UsesCute = false;
  /// Other translation units can launch it, and so opt in for it.
  bool IsVisibleElsewhere = false;
  /// It is a header's template, which only its own project is likely to name,
  /// and no file there opts in to anything.
  bool IsOptedInNowhere = false;
  /// Only another unit has its definition.
  bool IsLinked = false;
  /// Indices into the facts' profiles and launches.
  std::vector<unsigned> Profiles, Launches;
};

struct WeightedRequest {
  Request Lanes;
  double Weight = 0;
};

/// An integer that the source does not show.
struct InputName {
  enum Kind : uint8_t {
    /// `Text` is as the source has it.
    Spelled,
    /// `Text` is the axis.
    GridSize,
    /// It is loaded by an expression that is too long to quote.
    Loaded,
    /// It is whether a pointer is null.
    Presence,
  };
  Kind Is = Spelled;
  std::string Text;

  bool operator==(const InputName &) const = default;
};

struct AssumedInput {
  InputName Name;
  /// Absent when the code shows it to be larger than its stand-in.
  std::optional<int64_t> TakenAs;
};

/// What has to hold for an access to be wasteful.
struct Proviso {
  enum Kind : uint8_t {
    IfBranchIsTaken,
    IfMostLanesGetHere,
    IfScattered,
    IfAsSmallAs,
    UnlessSmall,
    UnlessOne,
    UnlessOdd,
    UnlessBlockWidthIs,
  };
  Kind Is = IfBranchIsTaken;
  /// Any one of them will do.
  std::vector<AssumedInput> Inputs;
  int64_t Number = 0;
};

/// One access in one launch. Sums are estimates for the whole launch.
struct Access {
  /// In a caller, when a helper only carries out the access.
  Place Where;
  std::string Name, Function;
  AccessWitness Worst;
  /// For a wasteful one, a call that gives its function this buffer.
  std::optional<Place> HelperCall;
  Basis Known = Basis::Exact;
  double Requests = 0, Actual = 0, Ideal = 0;
  /// In global memory: the cache lines of all its requests, and the distance
  /// from its lowest address to its highest.
  double Lines = 0, SpanBytes = 0;
  /// It runs only for other values than the assumed ones, in place of other
  /// code.
  bool IsAlternative = false;
  /// Data chooses its addresses, and the figures are for typical ones.
  bool FollowsData = false;
  /// Some request was held to the bounds of its object.
  bool IsBounded = false;
  /// One request of each lane pattern.
  std::vector<WeightedRequest> Patterns;
  /// An index into `Profile::Shared`.
  std::optional<unsigned> Variable;

  unsigned ElementBytes = 0;
  /// The width of each request before any fusing.
  unsigned WrittenWidth = 0;
  /// Its index counts elements of its own type, with no cast around it.
  bool IsSubscript = false;
  /// For `s.rows[r][c]`, the bytes in a row.
  unsigned RowBytes = 0;
  /// The element is a library's struct, whose layout the user cannot change.
  bool IsLibraryState = false;
  /// For `p[i].Field`: the struct and its size.
  std::string Field, Record;
  unsigned RecordBytes = 0;
  /// The bytes in a row that each lane covers together with nearby accesses.
  unsigned RunBytes = 0;
  /// Those accesses use up the sectors that they touch.
  bool RunFillsSectors = false;
  /// Nearby loads of other patterns do.
  bool SharesSectors = false;
  /// Each lane moves to the next element from one iteration to the next.
  bool WalksInLoop = false;
  /// Neighbours along `threadIdx.y` use neighbouring elements.
  bool IsContiguousInY = false;
  /// They use elements that are further apart.
  bool StepsFarInY = false;
  /// Warps of a block that load the very same elements, all through a loop.
  unsigned SharingWarps = 0;

  /// What was taken for granted, if it is wasteful.
  std::vector<AssumedInput> Assumed;
  std::optional<Shape> AssumedBlock;
  std::optional<Proviso> Only;

  bool isScattered() const { return Only && Only->Is == Proviso::IfScattered; }
  double ratio() const { return Ideal ? Actual / Ideal : 1; }
};

/// A per-thread array that cannot be kept in registers.
struct LocalArray {
  std::string Name, Function;
  Place Where;
  uint64_t Bytes = 0;
  /// An index that only the running program knows.
  std::optional<Place> DynamicIndex;
  bool IsIndexedByLane = false;
  /// Requests to it in the whole launch.
  double Requests = 0;
};

/// One kernel, run with one launch shape and one set of arguments.
struct Profile {
  unsigned Kernel = 0;
  LaunchWitness Launch;
  bool IsBlockAssumed = false;
  std::vector<Access> Accesses;
  std::vector<DeviceVariable> Shared;
  std::vector<Overrun> Overruns;

  std::vector<Misalignment> Misalignments;
  std::vector<UnguardedTail> Tails;
  std::vector<IndexOverflow> Overflows;
  /// For each buffer, the first such load and the one that goes furthest.
  std::vector<EarlyRead> EarlyReads;
  BlockFacts Block;
  std::vector<LocalArray> LocalArrays;
  /// For each buffer, an access that surely touches it.
  std::vector<std::optional<unsigned>> BufferUses;
  /// The expressions that the launch's warps evaluate, as a measure of its
  /// work.
  double Work = 0;
  /// Equal for runs that use the same global memory in the same ways.
  uint64_t FootprintDigest = 0;
  /// Those that it took to find this out.
  uint64_t Steps = 0;
  /// Of the accesses that surely happen, in units of their widths.
  int64_t HighestIndex = 0;
  /// Bit 0, 1 or 2: it compares an index with a count that the x, y or z of its
  /// grid comes from.
  unsigned GuardedAxes = 0;
  /// It puts a product of 32 bits in 64.
  bool WidensLate = false;
  bool RanOutOfSteps = false;
  bool HasTooDeepCalls = false;
  /// Why some accesses were not held to their bounds.
  std::optional<Gap> BoundsGap;
  /// The barriers that some warp reached.
  std::vector<Place> Barriers;
  /// Empty unless the options ask for it.
  std::vector<TraceLine> Trace;

  /// Whether an integer in its arguments is known to be \p Number.
  bool isPassed(int64_t Number) const {
    return llvm::any_of(Launch.Arguments, [&](const Argument &Passed) {
      return llvm::any_of(Passed.Slots, [&](const ArgumentSlot &Slot) {
        return !Slot.Assumed && !Slot.Buffer && Slot.Bits == Number;
      });
    });
  }
};

} // namespace cudamem

#endif
