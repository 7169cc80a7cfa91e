// What the sampled warps of a launch tell their observers.

#ifndef CUDAMEM_ANALYSIS_DEVICE_WARPEVENTS_H
#define CUDAMEM_ANALYSIS_DEVICE_WARPEVENTS_H

#include "analysis/facts/KernelFacts.h"
#include "analysis/interpreter/Interpreter.h"
#include "analysis/interpreter/Memory.h"

namespace cudamem {

/// Which warp is running.
struct WarpPosition {
  Shape Block{};
  unsigned Warp = 0;
  bool IsFirstBlock = true;
};

/// One request, and who made it.
struct Sample {
  /// Addresses are offsets into the object. An inactive lane has the first
  /// active one's.
  Request Lanes;
  ObjectId Object = 0;
  WarpPosition By;
};

/// Unknown lanes give their known part.
inline Sample sampleOf(const Value &Address, LaneMask Active, unsigned Width,
                       const WarpPosition &By) {
  int64_t Base = Address.first(Active), Origin = Base - offsetOf(Base);
  Sample Made{.Object = objectOf(Base), .By = By};
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Made.Lanes.Addresses[Lane] =
        uint64_t(Active & laneBit(Lane) ? Address.at(Lane) : Base) - Origin;
  Made.Lanes.Active = Active;
  Made.Lanes.Width = Width;
  return Made;
}

struct MemoryUse {
  Operation Op = Operation::Load;
  /// It is made in pieces of at most `Alignment`.
  int64_t Bytes = 0, Alignment = 1;
  /// The lvalue, or with `IsAddress` the pointer. Null for what is no access in
  /// the source.
  const clang::Expr *Site = nullptr;
  bool IsAddress = false;
  /// Lanes may use less than `Bytes`.
  bool IsPartial = false;
  /// What a store writes, if it is a scalar.
  const Value *Stored = nullptr;
  /// The store lands at some later wait.
  bool IsAsynchronous = false;
  /// False for an atomic that only replaces it, and for what may be an output.
  bool UsesOldValue = true;
};

/// Identifies an access.
struct AccessSource {
  /// The lvalue or address, and where findings about it go.
  const clang::Expr *Expression = nullptr, *Reported = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  /// The first call of that function to get here, unless it is the kernel.
  const clang::Expr *HelperCall = nullptr;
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

/// One request to memory that is not the thread's own.
struct AccessEvent {
  /// The same for each execution: its index in `Profile::Accesses`.
  unsigned Number;
  const AccessSource &Source;
  const Value &Address;
  LaneMask Active;
  /// Null when the lanes' addresses are unknown.
  const Sample *Made;
  /// Null when we do not know what the address points into.
  const Object *Target;
  const PathDoubt &Path;
  /// Why the running program may not make just this request. Without one, it
  /// does, unless the path has `Doubt::Guess`.
  std::optional<Gap> Unsure;
  /// How many requests of the launch it stands for.
  double Weight;
  /// Lanes may use less than its width.
  bool IsPartial;
  /// As in `MemoryUse`.
  const Value *Stored;
  bool IsAsynchronous, UsesOldValue;
  /// These lanes get here, unless a stand-in or the block's shape is wrong.
  bool IsSureToRun;
  /// It lies within a branch that may go either way, and not just after a
  /// guard.
  bool IsInFork;

  /// Only loaded data, if anything, leaves the address in doubt.
  bool isCertainButForData() const {
    return IsSureToRun && !Path.Reasons.has(Doubt::Guess) &&
           !Address.StandIns && !Address.Doubts.has(Doubt::Guess) && !IsPartial;
  }
};

/// Bytes that are surely used, but by no request: a bulk copy, or an element of
/// a thread's own array.
struct SpanEvent {
  const MemoryUse &Use;
  const clang::FunctionDecl *Function;
  const Value &Address;
  LaneMask Active;
  const Object &Target;
};

struct SubscriptEvent {
  const clang::ArraySubscriptExpr *Site;
  /// It has a declaration.
  const Object &Array;
  const Value &Index;
  LaneMask Active;
  double Weight;

  /// The elements that the subscript chooses from, if its type tells.
  std::optional<uint64_t> dimension() const {
    const auto *Row = llvm::dyn_cast_or_null<clang::ConstantArrayType>(
        Site->getBase()
            ->IgnoreParenImpCasts()
            ->getType()
            ->getAsArrayTypeUnsafe());
    return Row ? std::optional(Row->getZExtSize()) : std::nullopt;
  }
};

/// Where threads wait for others.
struct WaitEvent {
  const clang::Stmt *Site;
  const clang::FunctionDecl *Function;
  LaneMask Active;
  /// Just these lanes get here, with no data or stand-in to decide it.
  bool IsSure;
};

/// Lanes of the warp wait for each other.
struct MeetingEvent : WaitEvent {
  /// Those that each lane names, or null when that is unknown.
  const Value *Mask;
};

/// A library's collective, with its storage in shared memory.
struct ScratchEvent {
  const clang::Expr *Site;
  const clang::FunctionDecl *Function;
  int64_t Address;
};

struct BarrierEvent : WaitEvent {
  /// The same in each warp that waits at this very execution. Never 0.
  uint64_t Name;
};

/// Each launch gets new observers. Its warps run one after the other, and an
/// event's references last only for the call, apart from `AccessSource`.
class WarpObserver {
public:
  virtual ~WarpObserver() = default;

  /// The warp stands for \p Warps of the launch's.
  virtual void warpStarted(const WarpPosition &, double /*Warps*/) {}
  virtual void warpEnded() {}
  virtual void accessed(const AccessEvent &) {}
  virtual void spanned(const SpanEvent &) {}
  virtual void subscripted(const SubscriptEvent &) {}
  /// The whole block waits.
  virtual void passedBarrier(const BarrierEvent &) {}
  /// Code ran, or was skipped, that may have made threads wait for others.
  virtual void mayHavePassedBarrier() {}
  virtual void lanesMet(const MeetingEvent &) {}
  /// A fence, a wait for a flag or unseen code may order threads of any block.
  virtual void signalled() {}
  /// The asynchronous copies so far form a group.
  virtual void committedCopies() {}
  /// All groups have landed but the latest \p Left.
  virtual void waitedForCopies(unsigned /*Left*/) {}
  /// Code ran that may have waited on an mbarrier or a pipeline.
  virtual void mayHaveWaitedForCopies() {}
  /// Before and after the call, which may hold barriers of its own.
  virtual void usingScratch(const ScratchEvent &) {}
  virtual void usedScratch(const ScratchEvent &) {}
  /// Whatever barriers the call held, the whole block is past the last. It is
  /// named as in `BarrierEvent`.
  virtual void leftCollective(uint64_t /*Name*/) {}
  /// A variable of the thread's own is updated before anything has set it.
  virtual void updatedUnset(const SpanEvent &) {}
  virtual void skippedIterations() {}
  virtual void called(const Call &, CallKind) {}
  /// Adds its facts. `Accesses` is complete by then.
  virtual void finish(Profile &) {}
};

} // namespace cudamem

#endif
