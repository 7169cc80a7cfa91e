// Work that the host has queued for the GPU and not yet waited for.

#ifndef CUDAMEM_ANALYSIS_HOST_PENDINGWORK_H
#define CUDAMEM_ANALYSIS_HOST_PENDINGWORK_H

#include "analysis/host/Ledger.h"

namespace cudamem {

/// The values of `cudaStreamLegacy` and `cudaStreamPerThread`.
constexpr int64_t LegacyStream = 1, PerThreadStream = 2;

/// What else a copy that blocks the host does, besides moving bytes.
enum class CopyWait {
  Nothing,
  /// It waits for work, which matters if other queues come after it.
  OrdersQueues,
  /// It waits for work on memory that the host can use.
  ProtectsHost,
};

class PendingWork {
public:
  explicit PendingWork(HostCore &H);

  /// Work is being recorded into a graph, to run at other times.
  bool IsCapturing = false;
  /// How many captures have begun.
  unsigned Captures = 0;
  /// The number of the one in progress, or 0.
  unsigned capture() const { return IsCapturing ? Captures : 0; }
  /// As with `--default-stream per-thread`, where it waits for no other stream.
  bool DefaultIsPerThread = false;
  /// There is memory that both the host and the GPU can use.
  bool HasHostMemory = false;
  /// Whether it is worth finding out all that work in \p Stream may use.
  bool caresForUsesIn(const Value &Stream) const {
    return IsCapturing || HasHostMemory || Stream.Bits;
  }

  void noteNonBlocking(const Value &Stream);
  /// Another device's queues can now use this one's memory.
  void notePeerAccess() { HasUnorderedQueues = true; }
  /// Whether the default stream alone would not order all of the run's work.
  bool hasUnorderedQueues() const;

  void enqueue(const Value &Stream, llvm::ArrayRef<ObjectId> Used);
  void enqueueKernel(const Value &Stream, llvm::ArrayRef<ObjectId> Used,
                     llvm::ArrayRef<ObjectId> Written);
  void enqueueCallback(const Value &Stream);
  /// Work that a library or unseen code may have queued, we cannot tell where.
  void startElsewhere(llvm::ArrayRef<ObjectId> Used);
  /// The same, on any memory that has escaped.
  void startAnywhere();
  void recordEvent(const Value &Event, const Value &Stream);
  void queueWaitsFor(const Value &Stream, const Value &Event);
  void waitForEvent(const Value &Event);

  void waitForDevice();
  /// Returns what a blocking copy that made this wait would be good for.
  CopyWait waitForStream(const Value &Stream);

  /// What a kernel that \p Stream does not wait for may be doing to the object.
  std::optional<Operation> useBeside(const Value &Stream, ObjectId Id);

private:
  struct Queue {
    Value Handle;
    bool IsNonBlocking = false;
    /// It stands for several streams that we cannot tell apart.
    bool IsSeveral = false;
    /// Counts its work, so that a later count shows more of it.
    uint64_t Enqueued = 0;
    /// By its kernels.
    llvm::DenseSet<ObjectId> Used, Written;
    /// For other queues, how much of their work this one has waited for.
    llvm::SmallDenseMap<unsigned, uint64_t, 2> Follows;
  };
  struct Moment {
    Value Event;
    unsigned Queue;
    uint64_t Enqueued;
  };
  enum Flag { Busy, UsesHostMemory };
  static constexpr unsigned DefaultQueue = 0;

  unsigned queueFor(const Value &Stream);
  const Moment *momentOf(const Value &Event) const;
  bool isOrderedAfter(unsigned Later, unsigned Earlier) const;
  bool usesHostMemory(llvm::ArrayRef<ObjectId> Used);
  bool mayBe(unsigned Queue, Flag Which);
  void set(unsigned Queue, Flag Which, bool Holds);
  void drain(unsigned Queue);

  HostCore &H;
  Ledger Flags;
  std::vector<Queue> Queues;
  std::vector<Moment> Moments;
  std::optional<unsigned> Unidentified;
  bool HasUnorderedQueues = false;
};

} // namespace cudamem

#endif
