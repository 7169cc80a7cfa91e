#include "analysis/host/StreamOrder.h"

namespace cudamem {
namespace {

/// Work in the legacy stream costs the square of this.
constexpr size_t MaxStreams = 64;

bool takesTurnsWithLegacy(BufferWork::StreamKind Kind) {
  return Kind == BufferWork::Blocking || Kind == BufferWork::PerThread;
}

} // namespace

std::optional<StreamOrder::StreamId> StreamOrder::add(bool IsBlocking) {
  if (Streams.size() == MaxStreams)
    return std::nullopt;
  Streams.push_back(
      {IsBlocking ? BufferWork::Blocking : BufferWork::NonBlocking});
  return Streams.size() - 1;
}

void StreamOrder::merge(Clock &Into, const Clock &From) {
  Into.resize(std::max(Into.size(), From.size()));
  for (auto [Own, Other] : llvm::zip(Into, From))
    Own = std::max(Own, Other);
}

StreamOrder::Clock &StreamOrder::catchUp(StreamId Id) {
  Clock &Own = Streams[Id].After;
  merge(Own, Streams[Host].After);
  if (takesTurnsWithLegacy(kindOf(Id)))
    merge(Own, Streams[Legacy].After);
  if (Id == Legacy)
    for (const Stream &Other : Streams)
      if (takesTurnsWithLegacy(Other.Kind))
        merge(Own, Other.After);
  return Own;
}

StreamOrder::Tick StreamOrder::enqueue(StreamId Id) {
  Clock &Own = catchUp(Id);
  Own.resize(Streams.size());
  return {Id, ++Own[Id]};
}

bool StreamOrder::precedes(Tick Work, StreamId Later) const {
  const Clock &After = Streams[Later].After;
  return Work.Stream < After.size() && Work.Count <= After[Work.Stream];
}

void StreamOrder::record(ObjectId Event, StreamId In) {
  merge(Events[Event], catchUp(In));
}

void StreamOrder::waitForEvent(StreamId Waiting, ObjectId Event) {
  for (ObjectId Recorded : {Event, ObjectId(0)})
    merge(Streams[Waiting].After, Events[Recorded]);
}

void StreamOrder::waitForStream(StreamId Id) {
  merge(Streams[Host].After, catchUp(Id));
}

} // namespace cudamem
