// Which of the GPU's work may be ordered before which, by a vector clock for
// each stream. `PendingWork` asks what is surely over, to prove a copy
// needless. A race needs the opposite, so here a wait on any path counts on
// all.

#ifndef CUDAMEM_ANALYSIS_HOST_STREAMORDER_H
#define CUDAMEM_ANALYSIS_HOST_STREAMORDER_H

#include "analysis/facts/HostFacts.h"
#include "analysis/interpreter/Memory.h"
#include "llvm/ADT/DenseMap.h"

namespace cudamem {

class StreamOrder {
public:
  using StreamId = unsigned;
  static constexpr StreamId Host = 0, Legacy = 1, PerThread = 2, Given = 3;
  /// One piece of a stream's work.
  struct Tick {
    StreamId Stream;
    unsigned Count;
  };

  /// Absent when there are too many.
  std::optional<StreamId> add(bool IsBlocking);
  BufferWork::StreamKind kindOf(StreamId Id) const { return Streams[Id].Kind; }

  Tick enqueue(StreamId Id);
  /// Whether \p Work is over before the latest work of \p Later begins.
  bool precedes(Tick Work, StreamId Later) const;
  /// \p Event is 0 for one that may be any.
  void record(ObjectId Event, StreamId In);
  void waitForEvent(StreamId Waiting, ObjectId Event);
  void waitForStream(StreamId Id);

private:
  /// For each stream, how much of its work is over.
  using Clock = llvm::SmallVector<unsigned, 8>;
  struct Stream {
    BufferWork::StreamKind Kind;
    Clock After;
  };

  static void merge(Clock &Into, const Clock &From);
  /// Adds what the stream waits for without being told to.
  Clock &catchUp(StreamId Id);

  std::vector<Stream> Streams{{BufferWork::Host},
                              {BufferWork::Legacy},
                              {BufferWork::PerThread},
                              {BufferWork::Given}};
  llvm::DenseMap<ObjectId, Clock> Events;
};

} // namespace cudamem

#endif
