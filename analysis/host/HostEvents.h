// What a host run tells its observers.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTEVENTS_H
#define CUDAMEM_ANALYSIS_HOST_HOSTEVENTS_H

#include "analysis/facts/HostFacts.h"
#include "analysis/host/History.h"
#include "analysis/interpreter/Interpreter.h"
#include "llvm/ADT/SetVector.h"

namespace cudamem {

using ObjectSet = llvm::SmallSetVector<ObjectId, 8>;

/// Who does a write, which tells what memory it can reach.
enum class Side { Host, Device, Either };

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
  /// A call of CUDA's makes it, not one such as `memcpy` or `std::copy`.
  bool IsCudaCall = false;
  /// One end is meant to be the name of a device variable.
  bool TakesSymbol = false;
  /// The call fails if a row is wider than its pitch.
  bool ChecksPitch = false;

  /// With nothing to move, a call succeeds whatever its pointers.
  bool isEmpty() const {
    auto IsZero = [](const Value &V) { return V.isConstant() && !V.Bits; };
    return IsZero(Bytes) || (Rows && IsZero(*Rows));
  }
};

inline Direction directionBetween(bool FromDevice, bool ToDevice) {
  if (FromDevice)
    return ToDevice ? Direction::DeviceToDevice : Direction::DeviceToHost;
  return ToDevice ? Direction::HostToDevice : Direction::HostToHost;
}

inline bool statesDevice(Direction Way, bool IsSource) {
  return Way == Direction::DeviceToDevice ||
         Way == (IsSource ? Direction::DeviceToHost : Direction::HostToDevice);
}

struct FreeEvent {
  const Value &Pointer;
  /// The one object that it points into.
  ObjectId Freed;
  /// The kind of memory that the function is for.
  Storage Expected;
  /// Null when a library's object frees its own buffer.
  const clang::Expr *Site;
  llvm::StringRef Callee;
};

struct LaunchEvent {
  const clang::Expr *Site;
  /// All that the kernel's arguments lead to.
  llvm::ArrayRef<ObjectId> Reached;
  /// An index into `Facts::Launches`, unless the kernel is out of sight.
  std::optional<unsigned> Recorded;
  /// The object of each of that launch's buffers, or 0.
  llvm::ArrayRef<ObjectId> Buffers;
  const Value &Stream;
  /// What it may write through its arguments.
  const ObjectSet &Written;
};

/// The numbers that a launch is made from.
struct ShapeEvent {
  const clang::Expr *Site;
  /// An index into `Facts::Kernels`.
  unsigned Kernel;
  llvm::ArrayRef<Value> Grid, Block;
  const Value &SharedBytes;
  /// Each scalar in its arguments.
  llvm::ArrayRef<Value> Arguments;
};

/// What begins or ends a region that the program may be timing.
enum class TimeMark {
  Clock,
  /// An event is recorded, which may or may not be for timing.
  Event,
  /// Code out of sight ran, which may be a timer's.
  Unseen,
};

/// Each entry point gets new observers. They hear of every path, one after the
/// other, and an event's references last only for the call.
class HostObserver {
public:
  virtual ~HostObserver() = default;

  virtual void called(const Call &, CallKind) {}
  /// A function whose body was run is over, and its variables are gone. It was
  /// called at step \p Start.
  virtual void returned(const Call &, const Value & /*Result*/,
                        uint64_t /*Start*/) {}
  /// Host code loads or stores outside its own variables.
  virtual void hostUsed(const Value & /*Address*/, const clang::Expr *) {}
  /// \p Target is the lvalue and \p Holder its variable. Either may be null.
  virtual void pointerStored(const Value & /*Pointer*/,
                             const clang::Expr * /*Target*/,
                             const clang::NamedDecl * /*Holder*/) {}
  virtual void written(ObjectId, Side) {}
  /// Something may read what these copies brought.
  virtual void copiesRead(llvm::ArrayRef<UnreadCopy>) {}
  /// Something reads this much of an object that a copy has gone to.
  virtual void targetRead(ObjectId, const Extent &) {}
  virtual void iterationEnded(bool /*WasLeftEarly*/) {}

  /// Any allocator, the host's included, has made it. `Allocations` can
  /// describe it.
  virtual void allocated(ObjectId, const clang::Expr *) {}
  /// Comes before the memory is freed.
  virtual void freeing(const FreeEvent &) {}
  /// Comes before a copy or `memset` has any effect.
  virtual void copying(const CopyRequest &, std::optional<Direction>) {}
  /// A call that wants a device variable is given a pointer to one.
  virtual void givenAsSymbol(const Value &, const clang::Expr *) {}
  /// The program prefetches the memory, or gives advice for it.
  virtual void advised(const Value & /*Pointer*/) {}
  /// Comes before `launched`, for a kernel of this file.
  virtual void shaped(const ShapeEvent &) {}
  /// Comes before the kernel has any effect.
  virtual void launched(const LaunchEvent &) {}
  /// A library or graph gives the GPU something else to do than a copy.
  virtual void gaveWork() {}
  virtual void deviceWasReset() {}
  virtual void markedTime(TimeMark) {}

  virtual void streamCreated(const Value & /*Stream*/, bool /*IsBlocking*/) {}
  virtual void captureBegan(const Value & /*Stream*/) {}
  virtual void eventRecorded(const Value & /*Event*/,
                             const Value & /*Stream*/) {}
  virtual void streamWaited(const Value & /*Stream*/, const Value & /*Event*/) {
  }
  virtual void waitedForEvent(const Value &) {}
  /// By a call for that purpose, or after `copying` by a copy that blocks.
  virtual void waitedForStream(const Value &) {}
  virtual void waitedForDevice() {}

  /// The run is over.
  virtual void finish() {}
};

} // namespace cudamem

#endif
