// The events of the host run, free of the AST. A line in a loop or helper has
// an event for each time that the run gets there. Doubt is an empty optional.

#ifndef CUDAMEM_ANALYSIS_FACTS_HOSTFACTS_H
#define CUDAMEM_ANALYSIS_FACTS_HOSTFACTS_H

#include "analysis/facts/KernelFacts.h"
#include "analysis/facts/Storage.h"
#include "analysis/hardware/Target.h"
#include "findings/Coverage.h"
#include "findings/Witness.h"

#include <set>

namespace cudamem {

struct CallStep {
  Place Where;
  /// The function that holds `Where`.
  std::string Function;
  /// It is in a lambda, which has the name of the function around it.
  bool IsInLambda = false;

  auto operator<=>(const CallStep &) const = default;
};

/// One pass of the host through a loop statement.
struct LoopVisit {
  Place Where;
  std::optional<uint64_t> Trips;
};

struct Event {
  /// From the entry point down to the event itself.
  std::vector<CallStep> Chain;
  /// Indices into `HostFacts::Loops`, outermost first.
  std::vector<unsigned> Loops;
  /// The iteration of each, from 1. An abstract one stands for many.
  std::vector<unsigned> Iterations;
  /// The run began at `main`, and no unseen code has run since.
  bool SeesEverything = false;
  /// It happens only after a test of the device's properties.
  bool IsGuarded = false;
  /// It happens only after a test of something that we do not know.
  bool IsConditional = false;

  const Place &where() const { return Chain.back().Where; }
};

struct DeviceChoice {
  std::optional<int64_t> Number = 0;
  /// Otherwise the variable or expression that gave it, or "".
  std::string Spelling;
  /// Absent when it is the thread's default.
  std::optional<Place> Selected;

  bool isSameAs(const DeviceChoice &Other) const {
    return Number == Other.Number && Spelling == Other.Spelling;
  }
};

struct Buffer {
  Storage Kind = Storage::Heap;
  std::string Name;
  /// Absent when the allocation is out of sight.
  std::optional<Place> Allocated;
  /// The allocating function, such as "cudaMalloc".
  std::string Allocator;
  std::optional<uint64_t> Bytes;
  DeviceChoice Owner;
  /// Tells apart what one line allocates for different callers, and is the same
  /// in each run. 0 when the allocation is out of sight.
  int64_t Origin = 0;
  /// It is that of a tensor that lasts only to the end of its statement.
  bool IsOfTemporary = false;
};

struct Copy : Event {
  Direction Way = Direction::HostToDevice;
  Buffer To, From;
  std::optional<uint64_t> Bytes;
  /// The current one.
  DeviceChoice Device;
  /// Equal for copies to just the same bytes.
  uint64_t TargetKey = 0;
  /// Why nothing can be proved about whether it is needed.
  std::optional<Gap> Doubt;
  /// It is in a timed region in which the GPU does nothing but copy.
  bool IsTimed = false;
  bool IsAsync = false;
  /// Other code relies on its waiting for earlier work.
  bool IsNeededAsWait = false;

  /// The destination already holds these bytes.
  bool ChangesNothing = false;
  /// The earlier copy that brought them, when this one can rely on it.
  std::optional<unsigned> Unchanged;
  /// The earlier upload of these bytes, to a buffer since freed unmodified.
  std::optional<unsigned> SentBefore;
  /// This line's previous upload sent the same bytes, to another buffer.
  bool RepeatsUpload = false;
  /// The download that brought these bytes, whose source still holds them.
  std::optional<unsigned> Bounced;
  /// That source was freed, unmodified, before this upload.
  bool BouncedFromFreed = false;
  /// The chain of a later copy, `memset` or launch that covers this one before
  /// anything reads it.
  std::vector<CallStep> OverwrittenBy;
  bool IsOverwrittenByKernel = false;
  /// How many of the bytes at its target are read, at any time. Absent when all
  /// may be.
  std::optional<uint64_t> BytesRead;
  /// How many of `Loops` were still running when its bytes were read. Absent
  /// when they never were.
  std::optional<unsigned> ReadWithin;
  /// How many of `Loops` had begun when one of its buffers was last used.
  unsigned UsedWithin = 0;
  /// How many of `Loops` can end while its two sides differ, so that a copy
  /// after the loop would move other bytes.
  unsigned UnsettledWithin = 0;
  /// The two pointers, as the call names them.
  std::string ToText, FromText;
  /// Pointers from an unseen caller might overlap and undo the proof.
  bool AssumesDistinctPointers = false;

  /// Where every byte of the source was set to one value.
  std::optional<Place> FilledAt;
  /// It starts, on both sides, where this line's previous copy ended.
  bool ContinuesPrevious = false;
  /// Nothing was launched since this line's previous copy.
  bool NoLaunchBetween = false;
};

/// A size that grows with one run-time value that nothing bounds.
struct Growth {
  std::string Name;
  int64_t FailsAt = 0;
  uint64_t BytesThen = 0;
  /// A value that fails, which the program gives it on some path; or 0.
  int64_t CanBe = 0;
  /// The threads of a block then, if that value alone sets them; or 0.
  uint64_t Threads = 0;
};

/// The figure that a program asked the device for, and uses as a size.
using QueriedSize = uint64_t (Target::*)() const;

struct OptIn : Event {
  /// An index into `Facts::Kernels`.
  std::optional<unsigned> Kernel;
  std::optional<uint64_t> Bytes;
  QueriedSize Queried = nullptr;
  /// The process makes it once, for whichever device is then current.
  bool IsOnlyOnce = false;
};

/// Memory that a launch's arguments point to.
struct PassedBuffer : Buffer {
  unsigned Parameter = 0;
  /// It is reached through a table or struct in another buffer.
  std::optional<unsigned> Within;
  std::optional<Place> Freed;
  /// The argument names a device variable, whose host address is of no use.
  bool IsSymbol = false;
  bool IsCapturedThis = false;
  /// It is in a tensor of the entry point's caller, whose device nothing has
  /// selected.
  bool LacksDeviceGuard = false;
  /// It belongs to another device, to which the kernel's has no access.
  bool LacksPeerAccess = false;
  /// Calls that look as if they granted that access.
  std::optional<Place> ReverseGrant, Revoked, Asked, WrongKindOfGrant;
};

/// What a call needs that opts a launch in.
struct OptInPoint {
  /// The empty range before the launch.
  Place Where;
  /// As the source has them there.
  std::string Kernel, Bytes, Indentation;
};

struct DeviceClash {
  DeviceChoice Earlier, Later;
  /// They are those of the streams. Otherwise they were current.
  bool OfStreams = false;
};

struct Launch : Event {
  unsigned Kernel = 0;
  std::optional<unsigned> Profile;
  /// It is in an iteration that stands for many.
  bool IsAbstract = false;
  std::optional<Shape> Block;
  /// An axis of its grid is surely 0.
  bool HasEmptyGrid = false;
  /// The program tests whether it fails, and has another plan.
  bool ExpectsFailure = false;
  /// 0 for an axis that is unknown.
  Shape Grid{};
  DeviceChoice Device;
  /// In the order of the profile's buffers.
  std::vector<PassedBuffer> Buffers;
  /// The device of its stream, when that is another.
  std::optional<DeviceChoice> StreamDevice;
  std::optional<Place> StreamCreated;
  /// That one and the launch's are two entries of one list.
  bool AreDevicesListedApart = false;
  /// This line has used two devices, or their streams, with only one of the
  /// other kind.
  std::optional<DeviceClash> Clash;

  std::optional<uint64_t> DynamicBytes;
  QueriedSize Queried = nullptr;
  /// It happens only after a test of what its kernel can be launched with.
  bool IsTestedToFit = false;
  std::optional<Growth> Grows;
  /// What it surely opted in to on this device: 0 for nothing.
  std::optional<uint64_t> OptedIn;
  /// Present when a call before the launch is safe.
  std::optional<OptInPoint> CouldOptIn;
};

enum class MisuseKind {
  HostDereference,
  CopyKind,
  CopyOfSymbol,
  WrongFree,
  UseAfterFree,
  CopyOverrun,
  /// A pointer into a buffer is freed, not the buffer's own.
  InteriorFree,
  /// A `memset` for the device is given pageable memory.
  SetOfHostMemory,
  /// What should name a device variable does not.
  NotASymbol,
  RowOverPitch,
};

/// A call or dereference that cannot work on the memory it is given.
struct Misuse : Event {
  MisuseKind Kind = MisuseKind::HostDereference;
  Buffer Target;
  /// The function, or empty for a dereference.
  std::string Callee;
  std::optional<Place> Freed;
  /// For a copy: what it says, whether `Target` is its source, and its end.
  Direction Stated = Direction::HostToDevice;
  bool IsSource = false;
  uint64_t End = 0;
  /// The bytes from one row to the next, with `End` those in a row.
  uint64_t Pitch = 0;
  /// Present when its sizes are formulas that fail for any values. The figures
  /// are then for these, of which some may have no name.
  std::optional<std::vector<std::pair<std::string, int64_t>>> Example;

  bool isOverrun() const {
    return Kind == MisuseKind::CopyOverrun || Kind == MisuseKind::RowOverPitch;
  }
};

/// A size or offset that has wrapped is given to the runtime.
struct SizeOverflow : Event {
  Overflow Cause;
  /// The function, or empty for a launch.
  std::string Callee;
};

struct Allocation : Event {
  Buffer Made;
  /// All that is surely live on its device afterwards.
  uint64_t LiveBytes = 0;
};

/// Managed memory passing from a kernel to the host or back.
struct Migration : Event {
  Buffer Moved;
  unsigned BufferKey = 0;
  bool ToHost = false;
  /// The bytes that the host uses in this turn, when they are known.
  std::optional<std::pair<int64_t, int64_t>> HostRange;
  /// For a kernel's turn, indices into the launches and that launch's buffers.
  std::optional<std::pair<unsigned, unsigned>> KernelBuffer;
  /// How many of `Loops` had begun when it was allocated.
  unsigned AllocatedWithin = 0;
  /// The program prefetches it or gives advice for it, somewhere.
  bool IsTuned = false;
};

/// A buffer that nothing frees, and to which no pointer is left. The event is
/// its allocation.
struct Leak : Event {
  Buffer Lost;
  /// The loop whose iteration lost it, or else the function that did.
  Place LostIn;
  /// The name of that function, or "" for a loop.
  std::string Function;
  /// The step of `Chain` that is in it, as a helper may allocate for many.
  unsigned Blamed = 0;
  /// The run loses a buffer of this line on more than one occasion.
  bool Repeats = false;
};

/// What a stream or the host does to one buffer.
struct BufferWork {
  enum Kind : uint8_t { Kernel, Copy, Set, HostAccess, HostFree };
  enum StreamKind : uint8_t {
    Host,
    Legacy,
    PerThread,
    Blocking,
    NonBlocking,
    /// From a caller or from unseen code, so it may be of any kind.
    Given,
  };
  Kind Is = Kernel;
  Place Where;
  StreamKind In = Host;
  /// For a kernel, only that it may.
  bool Writes = false;
  /// For a kernel, indices into the launches and that launch's buffers.
  unsigned Launch = 0, Passed = 0;
  /// For all others, bytes that it surely uses.
  int64_t Begin = 0, End = 0;
};

/// Two uses of a buffer that nothing orders, of which one may write. Whether
/// they share a byte is for the check to say. The event is the later one.
struct UnorderedWork : Event {
  Buffer Shared;
  BufferWork Earlier, Later;
};

struct HostFacts {
  std::vector<LoopVisit> Loops;
  std::vector<Copy> Copies;
  std::vector<Launch> Launches;
  std::vector<OptIn> OptIns;
  std::vector<Misuse> Misuses;
  std::vector<SizeOverflow> Overflows;
  /// The known sizes of the device's buffers, added up and at their largest.
  double DeviceBytes = 0, LargestBuffer = 0;

  /// On the device and of known size, and only if the options set a budget.
  std::vector<Allocation> Allocations;
  std::vector<Migration> Migrations;
  std::vector<Leak> Leaks;
  std::vector<UnorderedWork> Unordered;
  /// In a scenario, the copies and sets that stay inside a buffer of known
  /// size.
  std::set<Place> FittingCalls;
  /// Some code selects a device with one of torch's guards.
  bool HasDeviceGuard = false;
  /// The entry points that no code of the project calls.
  std::set<std::string> Uncalled;
};

} // namespace cudamem

#endif
