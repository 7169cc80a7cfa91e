// The copies between host and device: what each brought, and what became of it.

#ifndef CUDAMEM_ANALYSIS_HOST_COPYRECORDS_H
#define CUDAMEM_ANALYSIS_HOST_COPYRECORDS_H

#include "analysis/host/Allocations.h"

namespace cudamem {

/// What the facts leave out of a copy.
struct CopyState {
  const clang::Expr *Site;
  Value To, From, Bytes;
  Extent ToRange, FromRange;
  std::optional<Identity> Sent;
  std::optional<Value> Stream;
  uint64_t LaunchesBefore = 0;
  CopyWait Wait = CopyWait::Nothing;
  bool IsOnOtherThread = false;
  /// Its source was freed while it held what was sent.
  bool SourceFreedIntact = false;
  uint64_t EventsAfter = 0;
  /// That of the target, as the number of a local is used again.
  uint32_t Serial = 0;
  /// Code out of sight could reach the target.
  bool WasExposed = false;
};

class CopyRecords final : public HostObserver {
public:
  CopyRecords(HostCore &H, const Allocations &Buffers, const PendingWork &Work)
      : H(H), Buffers(Buffers), Work(Work), FirstCopy(H.Out.Copies.size()) {
    H.Events.add(*this);
  }

  using Filter = llvm::function_ref<bool(const CopyState &)>;

  bool empty() const { return Copies.empty(); }
  /// What the range holds, which gets a name if it has none yet.
  std::optional<Identity> identityOf(const Value &Pointer, const Extent &Range);
  /// Adds a copy that has not yet had its effect. Returns its index in the
  /// facts.
  unsigned add(Copy Made, CopyState State);
  /// The copy has had its effect.
  void complete(unsigned Index) {
    stateOf(Index).EventsAfter = H.Here.events();
  }
  /// Earlier copies into \p Range that nothing has read are now lost.
  void overwrite(ObjectId Target, const Extent &Range, const clang::Expr *Site);
  /// Likewise, for those that the launch at \p Site fills.
  void overwrite(ObjectId Target, const clang::Expr *Site, Filter IsFilled) {
    lose(Target, Site, IsFilled, /*ByKernel=*/true);
  }
  /// The download whose bytes the range holds, perhaps by way of other buffers
  /// on the host.
  std::optional<unsigned> downloadBehind(const Value &Pointer,
                                         const Extent &Range);
  /// Anything may read the buffers that the innermost loop has copied.
  void readThoseOfLoop();

  // Mirrors.cpp.
  /// Those of the iteration that the innermost loop has just ended.
  std::vector<unsigned> copiesOfIteration() const;
  /// The latest such copy, if the two ends of this one hold the same bytes.
  std::optional<unsigned> stillMirrors(unsigned Index);
  /// Makes the ends of a copy equal, if the past of its target is forgotten.
  bool assumeMirror(unsigned Index);

private:
  /// The copies into a buffer and out of it.
  struct Traffic {
    std::vector<unsigned> Copies;
    bool WasFreed = false;
    /// The upload whose bytes it still held when it was freed.
    std::optional<unsigned> FreedHolding;
  };

  void written(ObjectId Id, Side By) override;
  void copiesRead(llvm::ArrayRef<UnreadCopy> Read) override;
  void targetRead(ObjectId Id, const Extent &Range) override;
  void iterationEnded(bool WasLeftEarly) override;
  void freeing(const FreeEvent &E) override;
  void launched(const LaunchEvent &) override { ++Launches; }
  /// No buffer can be kept across it, any more than across a launch.
  void deviceWasReset() override { ++Launches; }
  void finish() override;

  /// As `identityOf`, but nothing for bytes that no write on record gave.
  std::optional<Identity> heldAt(const Value &Pointer, const Extent &Range);
  std::optional<unsigned> lastCopyInto(const Value &Pointer,
                                       const Extent &Range);
  std::optional<Gap> doubtAbout(const CopyState &State);
  /// Whether the copy, made again now, would change nothing.
  bool isSettled(unsigned Index);
  void lose(ObjectId Target, const clang::Expr *Site, Filter IsCovered,
            bool ByKernel);
  /// How much of its target the run has read, at any time. Absent for all.
  std::optional<uint64_t> bytesRead(const CopyState &State);
  /// Says how the copy relates to earlier ones.
  void compare(Copy &Made, const CopyState &State);
  CopyState &stateOf(unsigned Copy) { return Copies[Copy - FirstCopy]; }

  HostCore &H;
  const Allocations &Buffers;
  const PendingWork &Work;
  /// `Copies` runs beside the facts' from here on.
  size_t FirstCopy;
  std::vector<CopyState> Copies;
  llvm::DenseMap<ObjectId, Traffic> ByBuffer;
  llvm::DenseMap<const clang::Expr *, unsigned> LastCopyAt;
  uint64_t Launches = 0;
  /// What was read of the targets of copies, by their serial numbers.
  llvm::DenseMap<uint32_t, std::vector<Extent>> Reads;
  /// What each side wrote through the pointers of an unseen caller, and how
  /// many copies had been made by the last time.
  llvm::SmallDenseMap<ObjectId, size_t, 4> ForeignOnHost, ForeignOnDevice;
};

} // namespace cudamem

#endif
