// The CUDA runtime as one host run sees it. Library models call in here, and it
// records the events. State that differs between paths, such as the current
// device, lives in the interpreter's memory and so merges like any variable.

#ifndef CUDAMEM_ANALYSIS_HOST_RUNTIME_H
#define CUDAMEM_ANALYSIS_HOST_RUNTIME_H

#include "analysis/host/HostThread.h"
#include "analysis/host/LaunchQueue.h"
#include "analysis/host/PendingWork.h"
#include "analysis/host/Timing.h"

namespace cudamem {

struct LaunchRequest {
  const clang::Expr *Site;
  Value Kernel;
  /// The addresses of two `dim3`.
  Value Grid, Block;
  Value SharedBytes, Stream;
  /// The address and type of each argument.
  llvm::SmallVector<std::pair<Value, clang::QualType>> Arguments;
  /// In place of those, an array of pointers to them.
  std::optional<Value> ArgumentArray;
};

struct CopyRequest {
  const clang::Expr *Site;
  Value To, From;
  /// The width of a row, if there are `Rows`.
  Value Bytes;
  /// Absent when the pointers decide.
  std::optional<Direction> Stated;
  std::optional<Value> Stream;
  std::optional<Value> Rows;
  Value ToPitch, FromPitch;
  const clang::Expr *ToSource = nullptr, *FromSource = nullptr;
  /// It is a `memset`, and has no source.
  bool IsSet = false;
};

inline Direction directionBetween(bool FromDevice, bool ToDevice) {
  if (FromDevice)
    return ToDevice ? Direction::DeviceToDevice : Direction::DeviceToHost;
  return ToDevice ? Direction::HostToDevice : Direction::HostToHost;
}

/// One kind of permission that a device can hold.
enum class Grant {
  Peer,
  Pool,
  SharedBytes,
  /// The same for a kernel's handle, which outlasts a reset of the device.
  KernelSharedBytes
};

class Runtime {
public:
  Runtime(Facts &Out, LaunchQueue &Queue)
      : Timing(Out.Copies), Out(Out), Queue(Queue) {}

  PendingWork Work;
  Timings Timing;

  // Events.cpp.
  void start(HostThread &Thread);
  void finish();
  /// Grows with each call that matters to the GPU.
  uint64_t events() const { return Events; }
  void enterLoop(const clang::Stmt *Loop);
  void nextIteration() { ++Loops.back().Iteration; }
  void endIteration(bool WasLeftEarly);
  void countTrips(uint64_t Trips) { Loops.back().Trips = Trips; }
  void beginAbstractPass() { Loops.back().IsAbstract = true; }
  /// The innermost loop was cut short at two GPUs.
  void assumedDeviceCount();
  void leaveLoop();

  // Devices.cpp.
  Value currentDevice();
  void setDevice(const Value &Device, const clang::Expr *Site,
                 const clang::Expr *Argument);
  void forgetDevice();
  void onNewThread(llvm::function_ref<void()> Body);
  void resetDevice(const clang::Expr *Site);
  /// Lets \p User reach the memory of \p Owner, or with 0 no longer.
  void grantAccess(Grant Kind, const Value &User, const Value &Owner,
                   bool Allowed, const clang::Expr *Site);
  /// The number of this thread in the OpenMP team whose block holds \p Site.
  Value threadNumber(const clang::Expr *Site);
  void askAccess(const clang::Expr *Site) { LastAsked = Site; }
  /// With \p Device it is made through the kernel's handle.
  void optIn(const Value &Kernel, const Value &Bytes, const clang::Expr *Site,
             std::optional<Value> Device = {});
  /// A stream or pool of \p Device, or of the current one.
  Value newHandle(const clang::Expr *Site, std::optional<Value> Device = {});
  Value deviceOfHandle(const Value &Handle);
  /// What each pool that we saw made gives.
  llvm::DenseMap<ObjectId, Storage> Pools;
  /// More than one pool of a device may be in use, each with its own access.
  bool HasOwnPools = false;

  // Allocations.cpp.
  Value allocate(Storage Kind, const Value &Bytes, const clang::Expr *Site,
                 llvm::StringRef Allocator, std::optional<Value> Device = {});
  /// `Heap`, unless the program has its own `operator new`.
  Storage storageOfNew() const;
  /// It is freed as device memory is, whatever kind it is.
  void markAsPooled(const Value &Pointer) {
    Origins[objectOf(Pointer.Bits)].IsPooled = true;
  }
  void release(const Value &Pointer, Storage Expected, const clang::Expr *Site,
               llvm::StringRef Callee);
  void nameBuffer(const Value &Pointer, const clang::Expr *Target,
                  const clang::NamedDecl *Holder);
  void hostUses(const Value &Address, const clang::Expr *Site);
  /// The program asks where this memory is, so it may handle each kind.
  void inspect(const Value &Pointer) {
    Inspected.insert(H->soleObject(Pointer));
  }
  void pin(const Value &Pointer);
  /// The program moves this managed memory itself.
  void tune(const Value &Pointer);

  // Transfers.cpp.
  void copy(const CopyRequest &Request);
  /// The same for `cudaMemset`, which has only a target.
  void set(const CopyRequest &Request);
  void notASymbol(const Value &Given, const clang::Expr *Site);
  void noteRead(llvm::ArrayRef<UnreadCopy> Read);
  void noteWrite(ObjectId Id, Side By);
  bool hasCopies() const { return !Copies.empty(); }

  // Mirrors.cpp.
  /// Those of the iteration that the innermost loop has just ended.
  std::vector<unsigned> copiesOfIteration() const;
  /// The latest such copy, if the two ends of this one hold the same bytes.
  std::optional<unsigned> stillMirrors(unsigned Index);
  /// Makes the ends of a copy equal, if the past of its target is forgotten.
  bool assumeMirror(unsigned Index);

  // Launches.cpp.
  void launch(const LaunchRequest &Request);

private:
  struct DeviceState {
    Value Number;
    /// An index into `Selections`.
    Value Selection;
  };
  struct Selection {
    const clang::Expr *Site = nullptr, *Argument = nullptr;
  };
  struct Origin {
    const clang::Expr *Site = nullptr;
    std::string Allocator, Name;
    DeviceState Owner;
    Value Bytes;
    unsigned NamedAtDepth = 0;
    /// It is pinned by `cudaHostRegister`, and freed as before.
    bool IsRegistered = false;
    bool IsPooled = false;
    bool WasFreed = false, WasReset = false;
    uint32_t FreedByThread = 0;
    /// The latest migration to the host.
    std::optional<size_t> HostTurn;
    /// The copies into it and out of it.
    std::vector<unsigned> Copies;
    const clang::Expr *FreedAt = nullptr;
    /// The upload whose bytes it still held when it was freed.
    std::optional<unsigned> FreedHolding;
    std::optional<bool> WasLastOnHost;
  };
  struct Permission {
    Grant Kind;
    Value User, Subject;
    size_t Slot;
    const clang::Expr *Granted = nullptr, *Revoked = nullptr;
  };
  struct ActiveLoop {
    const clang::Stmt *Statement;
    size_t FirstCopy;
    std::optional<unsigned> Visit;
    std::optional<uint64_t> Trips;
    bool IsAbstract = false;
    unsigned Iteration = 0;
    uint32_t ObjectsBefore = 0;
    uint64_t StepsBefore = 0;
  };
  /// What the facts leave out of a copy. Indices run beside theirs.
  struct CopyState {
    const clang::Expr *Site;
    Value To, From, Bytes;
    Extent ToRange, FromRange;
    std::optional<Identity> Sent;
    std::optional<Value> Stream;
    uint64_t LaunchesBefore;
    CopyWait Wait = CopyWait::Nothing;
    bool IsOnOtherThread = false;
    /// Its source was freed while it held what was sent.
    bool SourceFreedIntact = false;
    uint64_t EventsAfter = 0;
  };
  friend class LaunchRecorder;

  Event eventAt(const clang::Expr *Site);
  /// The innermost line of the user's that leads to \p Site.
  Place placeOf(const clang::Expr *Site);

  Value slot(size_t Index) const;
  DeviceState deviceState();
  void switchTo(const Value &Device);
  DeviceChoice describe(const DeviceState &Device);
  bool differsInSomeThread(const Value &Device, const Value &Fixed,
                           const clang::Expr *Site);
  bool isInTeamBlock(const clang::Expr *Site) const;
  bool surelyDiffer(const Value &A, const Value &B);
  Permission &permission(Grant Kind, const Value &User, const Value &Subject);
  Value valueOf(const Permission &P);
  void setValue(const Permission &P, const Value &New);
  void describeAccess(const Origin &Memory, const clang::Expr *Site,
                      PassedBuffer &Passed);
  QueriedSize queriedBy(const Value &Bytes);
  std::optional<uint64_t> optedIn(const Value &Kernel);

  Buffer describe(ObjectId Id);
  std::optional<Place> freedAt(const Value &Pointer);
  /// Null on a path on which the call that set the memory up may have failed.
  Misuse *misuse(MisuseKind Kind, const Value &Pointer, const clang::Expr *Site,
                 llvm::StringRef Callee);
  void freeAllOn(const Value &Device, const clang::Expr *Site);
  /// Looks for reasons why one side of a copy or `memset` cannot work.
  /// Returns why its bounds could not be checked.
  std::optional<Gap> checkCopy(const CopyRequest &Request, const Value &Pointer,
                               bool IsSource);
  /// Earlier copies into \p Range that nothing has read are now lost.
  void overwrite(ObjectId Target, const Extent &Range, const clang::Expr *Site);
  CopyWait schedule(const CopyRequest &Request, std::optional<Direction> Way);
  std::optional<Gap> doubtAbout(const CopyState &State);
  void useManaged(const Value &Address, const clang::Expr *Site);
  void noteFree(ObjectId Id, Origin &Freed, const clang::Expr *Site);
  /// Null unless the memory changes sides within a loop.
  Migration *migrate(ObjectId Id, bool ToHost, const clang::Expr *Site);

  std::optional<Direction> directionOf(const CopyRequest &Request);
  std::optional<Identity> identityOf(const Value &Pointer, const Extent &Range);
  /// As `identityOf`, but nothing for bytes that no write on record gave.
  std::optional<Identity> heldAt(const Value &Pointer, const Extent &Range);
  std::optional<unsigned> lastCopyInto(const Value &Pointer,
                                       const Extent &Range);
  unsigned usedWithin(const Value &Pointer);
  /// Whether the copy, made again now, would change nothing.
  bool isSettled(unsigned Index);
  void judge(Copy &Made, const CopyState &State);
  CopyState &stateOf(unsigned Copy) { return Copies[Copy - FirstCopy]; }

  Facts &Out;
  LaunchQueue &Queue;
  HostThread *H = nullptr;
  uint64_t Events = 0, Launches = 0;
  std::vector<ActiveLoop> Loops;

  ObjectId Ledger = 0;
  std::vector<Selection> Selections{1};
  std::deque<Permission> Permissions;
  const clang::Expr *LastAsked = nullptr;
  const clang::Stmt *TeamBlock = nullptr;
  Value TeamMember;
  /// Of allocations, streams and pools.
  std::map<ObjectId, Origin> Origins;
  llvm::DenseSet<ObjectId> Tuned, Inspected;
  size_t FirstMigration = 0;

  size_t FirstCopy = 0;
  std::vector<CopyState> Copies;
  llvm::DenseMap<const clang::Expr *, unsigned> LastCopyAt;
  /// What each side wrote through the pointers of an unseen caller.
  llvm::SmallSetVector<ObjectId, 4> ForeignOnHost, ForeignOnDevice;
};

} // namespace cudamem

#endif
