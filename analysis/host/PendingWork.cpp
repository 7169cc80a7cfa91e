#include "analysis/host/PendingWork.h"

#include "analysis/facts/Budgets.h"

namespace cudamem {

PendingWork::PendingWork(HostCore &H) : H(H), Flags(H) {
  Queues.emplace_back().Handle = Value::pointer(0);
}

unsigned PendingWork::queueFor(const Value &Stream) {
  if (Stream.isConstant() && Stream.Bits == LegacyStream)
    return DefaultQueue;
  for (auto [Index, Known] : llvm::enumerate(Queues))
    if (isSame(Known.Handle, Stream))
      return Index;
  const Object *Made = H.Now.objectAt(Stream);
  bool IsVague = Stream.Symbol || Queues.size() >= budget::MaxQueues ||
                 (Made && Made->Kind == Storage::Alias);
  if (IsVague && Unidentified) {
    Queues[*Unidentified].IsSeveral = HasUnorderedQueues = true;
    return *Unidentified;
  }
  Queues.emplace_back().Handle = Stream;
  // One whose creation we did not see may not wait for the default stream.
  Queues.back().IsNonBlocking = Made && Made->Kind != Storage::Abstract;
  if (IsVague)
    Unidentified = Queues.size() - 1;
  return Queues.size() - 1;
}

void PendingWork::noteNonBlocking(const Value &Stream) {
  Queues[queueFor(Stream)].IsNonBlocking = true;
}

bool PendingWork::hasUnorderedQueues() const {
  auto Others = llvm::make_filter_range(
      llvm::drop_begin(Queues), [](const Queue &Q) { return Q.Enqueued > 0; });
  return HasUnorderedQueues || (DefaultIsPerThread && !Others.empty()) ||
         llvm::hasNItemsOrMore(Others, 2) ||
         llvm::any_of(Others, std::mem_fn(&Queue::IsNonBlocking));
}

bool PendingWork::mayBe(unsigned Queue, Flag Which) {
  return Flags.mayBeSet(Queue * 2 + Which);
}

void PendingWork::set(unsigned Queue, Flag Which, bool Holds) {
  if (Holds || mayBe(Queue, Which))
    Flags.set(Queue * 2 + Which, Value::integer(Holds));
}

void PendingWork::drain(unsigned Queue) {
  set(Queue, Busy, false);
  set(Queue, UsesHostMemory, false);
}

bool PendingWork::usesHostMemory(llvm::ArrayRef<ObjectId> Used) {
  return llvm::any_of(Used, [&](ObjectId Id) {
    const Object *O = H.Now.object(Id);
    return O && (O->Kind == Storage::Pinned || O->Kind == Storage::Managed);
  });
}

void PendingWork::enqueue(const Value &Stream, llvm::ArrayRef<ObjectId> Used) {
  if (IsCapturing) {
    for (ObjectId Id : Used)
      H.Pointers.retain(Id);
    return;
  }
  unsigned Index = queueFor(Stream);
  ++Queues[Index].Enqueued;

  set(Index, Busy, true);
  if (usesHostMemory(Used))
    set(Index, UsesHostMemory, true);
}

void PendingWork::enqueueKernel(const Value &Stream,
                                llvm::ArrayRef<ObjectId> Used,
                                llvm::ArrayRef<ObjectId> Written) {
  enqueue(Stream, Used);
  Queue &Own = Queues[queueFor(Stream)];
  Own.Used.insert_range(Used);
  Own.Written.insert_range(Written);
}

void PendingWork::enqueueCallback(const Value &Stream) {
  enqueue(Stream, {});
  set(queueFor(Stream), UsesHostMemory, true);
}

void PendingWork::startElsewhere(llvm::ArrayRef<ObjectId> Used) {
  if (IsCapturing || usesHostMemory(Used))
    enqueue(Value::pointer(0), Used);
}

void PendingWork::startAnywhere() {
  if (caresForUsesIn(Value::pointer(0)))
    startElsewhere(H.Pointers.exposed());
}

const PendingWork::Moment *PendingWork::momentOf(const Value &Event) const {
  auto Found = llvm::find_if(
      Moments, [&](const Moment &M) { return isSame(M.Event, Event); });
  return Found == Moments.end() ? nullptr : &*Found;
}

void PendingWork::recordEvent(const Value &Event, const Value &Stream) {
  H.Events.emit(&HostObserver::eventRecorded, Event, Stream);
  llvm::erase_if(Moments,
                 [&](const Moment &M) { return isSame(M.Event, Event); });
  unsigned Index = queueFor(Stream);
  Moments.push_back({Event, Index, Queues[Index].Enqueued});
}

void PendingWork::queueWaitsFor(const Value &Stream, const Value &Event) {
  H.Events.emit(&HostObserver::streamWaited, Stream, Event);
  if (const Moment *Recorded = momentOf(Event))
    Queues[queueFor(Stream)].Follows[Recorded->Queue] = Recorded->Enqueued;
}

void PendingWork::waitForEvent(const Value &Event) {
  H.Events.emit(&HostObserver::waitedForEvent, Event);
  const Moment *Recorded = momentOf(Event);
  if (Recorded && Recorded->Enqueued == Queues[Recorded->Queue].Enqueued &&
      !Queues[Recorded->Queue].IsSeveral)
    drain(Recorded->Queue);
}

bool PendingWork::isOrderedAfter(unsigned Later, unsigned Earlier) const {
  const Queue &Waiting = Queues[Later], &Before = Queues[Earlier];
  bool IsImplicit = (Later == DefaultQueue || Earlier == DefaultQueue) &&
                    !Waiting.IsNonBlocking && !Before.IsNonBlocking &&
                    !DefaultIsPerThread;
  return Later == Earlier || IsImplicit ||
         Waiting.Follows.lookup(Earlier) == Before.Enqueued;
}

void PendingWork::waitForDevice() {
  H.Events.emit(&HostObserver::waitedForDevice);
  for (unsigned Index = 0; Index < Queues.size(); ++Index)
    drain(Index);
}

CopyWait PendingWork::waitForStream(const Value &Stream) {
  H.Events.emit(&HostObserver::waitedForStream, Stream);
  CopyWait Effect = CopyWait::Nothing;
  unsigned Own = queueFor(Stream);
  for (unsigned Index = 0; Index < Queues.size(); ++Index) {
    if (!isOrderedAfter(Own, Index) || !mayBe(Index, Busy))
      continue;
    Effect =
        std::max(Effect, mayBe(Index, UsesHostMemory) ? CopyWait::ProtectsHost
                                                      : CopyWait::OrdersQueues);
    if (!Queues[Index].IsSeveral)
      drain(Index);
  }
  return Effect;
}

std::optional<Operation> PendingWork::useBeside(const Value &Stream,
                                                ObjectId Id) {
  std::optional<Operation> Use;
  unsigned Own = queueFor(Stream);
  for (auto [Index, Other] : llvm::enumerate(Queues))
    if (Other.Used.contains(Id) && !isOrderedAfter(Own, Index) &&
        mayBe(Index, Busy))
      Use = Other.Written.contains(Id) ? Operation::Store
                                       : Use.value_or(Operation::Load);
  return Use;
}

} // namespace cudamem
