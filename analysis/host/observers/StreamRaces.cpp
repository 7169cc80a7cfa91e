// Uses of one buffer, by two streams or by a copy and the host, that nothing
// orders. Whatever might order them in a way that we do not follow ends all
// work in flight.

#include "analysis/host/Signatures.h"
#include "analysis/host/StreamOrder.h"
#include "analysis/host/observers/RunView.h"

using namespace clang;

namespace cudamem {

namespace {

/// These keep the cost of a use constant: the earlier uses of its buffer that
/// it meets, the branches searched for their path, and the facts for two lines.
constexpr size_t MaxUsesInFlight = 16, MaxBranchesBetween = 256,
                 MaxPairsOfLines = 8;

using StreamId = StreamOrder::StreamId;

bool isStream(QualType Type) {
  return identifierOf(Type->getPointeeCXXRecordDecl()) == "CUstream_st";
}

/// Whether \p Path has taken all the branches of \p Start.
bool extends(const PathFact *Path, const PathFact *Start) {
  for (size_t Up = 0; Path && Path != Start && Up < MaxBranchesBetween; ++Up)
    Path = Path->Older.get();
  return !Start || Path == Start;
}

/// Whether the call may wait for the GPU, other than as its events tell.
bool mayWait(const Call &C, CallKind How, Program &Source) {
  Vendor Kind = classify(C.Callee);
  StringRef Name = identifierOf(C.Callee);
  if (How == CallKind::Run || Name == "cudaSetDevice")
    return false;
  if (Kind == Vendor::C || Kind == Vendor::Standard)
    return How != CallKind::Modelled &&
           (waitsForThreads(C.Callee) ||
            callbackOf(C.Callee, Source) == Callback::RuntimeCalls);
  if (Kind != Vendor::Nvidia)
    return true;
  if (How == CallKind::Modelled)
    return !hasWord(Name, {"Memcpy", "Memset", "Event", "Stream", "Kernel",
                           "Get", "Peek", "Occupancy"}) ||
           hasWord(Name, {"cublas", "Callback"});
  return !hasWord(Name, {"nvtx", "make"}) &&
         !(hasWord(Name, {"cuda"}) && hasWord(Name, {"Get", "Peek"}));
}

class StreamRaces final : public HostObserver {
public:
  explicit StreamRaces(const RunView &Run)
      : H(Run.H), Buffers(Run.Buffers), Work(Run.Work) {}

  void called(const Call &C, CallKind How) override;
  void launched(const LaunchEvent &E) override;
  void copying(const CopyRequest &Request, std::optional<Direction>) override;
  void hostUsed(const Value &Address, const Expr *Site) override;
  void written(ObjectId Id, Side By) override;
  void freeing(const FreeEvent &E) override;

  void streamCreated(const Value &Stream, bool IsBlocking) override {
    Created[objectOf(Stream.Bits)] = Order.add(IsBlocking);
  }
  void captureBegan(const Value &Stream) override {
    Captured = {objectOf(Stream.Bits)};
  }
  void eventRecorded(const Value &Event, const Value &Stream) override {
    if (std::optional<StreamId> In = follow(Stream))
      Order.record(handleOf(Event), *In);
  }
  void streamWaited(const Value &Stream, const Value &Event) override {
    Captured.insert(objectOf(Stream.Bits));
    if (std::optional<StreamId> Waiting = follow(Stream))
      waitForEvent(*Waiting, Event);
  }
  void waitedForEvent(const Value &Event) override {
    waitForEvent(StreamOrder::Host, Event);
  }
  void waitedForStream(const Value &Stream) override {
    if (std::optional<StreamId> Id = follow(Stream))
      Order.waitForStream(*Id);
  }
  void waitedForDevice() override { InFlight.clear(); }

private:
  struct Use {
    BufferWork What;
    /// For bytes at an offset that we do not know, which are counted from it.
    SymbolId Origin = 0;
    /// What a copy reads, or a set's null.
    std::optional<Value> Source;
    StreamOrder::Tick When{};
    llvm::IntrusiveRefCntPtr<const PathFact> Branches = nullptr;
    /// Its line's slot in `Started`.
    size_t Slot = 0;
  };

  /// The stream or event, if we saw it made; otherwise 0.
  ObjectId handleOf(const Value &Handle) const;
  bool isGiven(const Value &Stream) const;
  /// Absent for a stream that may be any, after which nothing is in flight.
  std::optional<StreamId> follow(const Value &Stream);
  /// Absent for work that cannot be compared with that in flight.
  std::optional<StreamOrder::Tick> enqueue(const Value &Stream);
  void waitForEvent(StreamId Waiting, const Value &Event);

  Use useOf(BufferWork::Kind Is, const Value &Address, const Value &Bytes,
            bool Writes) const;
  void useOnHost(BufferWork::Kind Is, const Value &Address, const Value &Bytes,
                 bool Writes, const Expr *Site);
  void start(ObjectId Id, Use New, StreamOrder::Tick When, const Expr *Site);
  bool isOnThisPath(const Use &Earlier);
  bool mayConflict(const Use &Earlier, const Use &Later);
  void compare(ObjectId Id, Use &Later, const Expr *Site);

  HostCore &H;
  const Allocations &Buffers;
  const PendingWork &Work;
  StreamOrder Order;
  llvm::DenseMap<ObjectId, std::optional<StreamId>> Created;
  /// The streams that are part of the latest capture.
  llvm::SmallDenseSet<ObjectId> Captured;
  bool UnseenCodeGaveStream = false;
  std::map<ObjectId, std::vector<Use>> InFlight;
  /// For each line, whether the path has started its work in a branch.
  Ledger Started{H};
  llvm::DenseMap<const Expr *, size_t> Slots;
  /// The host's latest access, which is a store if `written` comes next.
  std::optional<std::pair<Value, const Expr *>> Accessed;
  std::map<std::pair<Place, Place>, unsigned> Pairs;
};

ObjectId StreamRaces::handleOf(const Value &Handle) const {
  ObjectId Id = objectOf(Handle.Bits);
  return Handle.isConstant() && !Handle.mayBeElsewhere() && Buffers.find(Id)
             ? Id
             : 0;
}

/// One in a field or global is not: the program knows what kind it made that.
bool StreamRaces::isGiven(const Value &Stream) const {
  const Object *O = H.Now.objectAt(Stream);
  // A test of pointers may have shown that it is the default stream.
  if (!O || !Created.empty() || Unknowns::mentions(H.Now, FromImprecision))
    return false;
  if (O->Kind == Storage::External)
    return UnseenCodeGaveStream;
  const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(O->Declaration);
  return O->Kind == Storage::Foreign && Parameter &&
         isStream(Parameter->getType());
}

std::optional<StreamId> StreamRaces::follow(const Value &Stream) {
  std::optional<StreamId> Id = Created.lookup(handleOf(Stream));
  if (Stream.isConstant() && !Stream.mayBeElsewhere() && !objectOf(Stream.Bits))
    Id = Stream.Bits == PerThreadStream ||
                 (Stream.Bits != LegacyStream && Work.DefaultIsPerThread)
             ? StreamOrder::PerThread
             : StreamOrder::Legacy;
  else if (isGiven(Stream))
    Id = StreamOrder::Given;
  if (Id && !H.Others.areConcurrent() && !H.Others.running())
    return Id;
  InFlight.clear();
  return std::nullopt;
}

std::optional<StreamOrder::Tick> StreamRaces::enqueue(const Value &Stream) {
  std::optional<StreamId> Id = follow(Stream);
  ObjectId Handle = handleOf(Stream);
  // Only the inputs of `main` are known to be free of each other.
  if (!Id || (H.Given && (!H.Seen.StartsAtMain || H.Given->IsHuge)) ||
      H.hasFailed() ||
      (Work.IsCapturing && (!Handle || !Captured.contains(Handle))))
    return std::nullopt;
  return Order.enqueue(*Id);
}

void StreamRaces::waitForEvent(StreamId Waiting, const Value &Event) {
  if (ObjectId Known = handleOf(Event))
    Order.waitForEvent(Waiting, Known);
  else
    InFlight.clear();
}

StreamRaces::Use StreamRaces::useOf(BufferWork::Kind Is, const Value &Address,
                                    const Value &Bytes, bool Writes) const {
  Extent Range = Extent::of(Address, Bytes);
  const Allocated *Made = Buffers.find(objectOf(Address.Bits));
  int64_t Size = Bytes.isConstant() ? Range.Size
                 : Made && isSame(Made->Bytes, Bytes) && !Address.Symbol
                     ? ToTheEnd
                     : 1;
  return {{.Is = Is,
           .Writes = Writes,
           .Begin = Range.Offset,
           .End = Range.Offset + Size},
          Range.OffsetSymbol};
}

/// Either this path has taken all the branches that led to the earlier use, or
/// it has joined that use's path and taken no other branch since.
bool StreamRaces::isOnThisPath(const Use &Earlier) {
  const PathFact *Then = Earlier.Branches.get(), *Now = H.Now.facts();
  return extends(Now, Then) ||
         (extends(Then, Now) && Started.mayBeSet(Earlier.Slot));
}

bool StreamRaces::mayConflict(const Use &Earlier, const Use &Later) {
  const BufferWork &A = Earlier.What, &B = Later.What;
  if ((!A.Writes && !B.Writes) || Earlier.Origin != Later.Origin ||
      Order.precedes(Earlier.When, Later.When.Stream))
    return false;
  // Kernels and the host share memory on purpose, with flags and fences.
  if (B.In == BufferWork::Host && A.Is != BufferWork::Copy)
    return false;
  bool WriteTheSame = Earlier.Source && Later.Source && A.Begin == B.Begin &&
                      isSame(*Earlier.Source, *Later.Source);
  // A symbol of an iteration that stands for many has many values.
  bool IsVague =
      Later.Origin &&
      llvm::any_of(H.Here.loops(), std::mem_fn(&ActiveLoop::IsAbstract));
  bool AreApart = A.Is != BufferWork::Kernel && B.Is != BufferWork::Kernel &&
                  (A.End <= B.Begin || B.End <= A.Begin);
  return !WriteTheSame && !IsVague && !AreApart && isOnThisPath(Earlier);
}

void StreamRaces::compare(ObjectId Id, Use &Later, const Expr *Site) {
  Later.What.In = Order.kindOf(Later.When.Stream);
  Later.What.Where = H.Here.placeOf(Site);
  for (const Use &Earlier : InFlight[Id])
    if (mayConflict(Earlier, Later) &&
        Pairs[{Earlier.What.Where, Later.What.Where}]++ < MaxPairsOfLines)
      H.Out.Unordered.push_back({H.Here.eventAt(Site), Buffers.describe(Id),
                                 Earlier.What, Later.What});
}

void StreamRaces::start(ObjectId Id, Use New, StreamOrder::Tick When,
                        const Expr *Site) {
  New.When = When;
  New.Branches = H.Now.facts();
  compare(Id, New, Site);
  if (New.Branches) {
    New.Slot = Slots.try_emplace(Site, Slots.size()).first->second;
    Started.set(New.Slot, Value::integer(1));
  }
  std::vector<Use> &Uses = InFlight[Id];
  if (Uses.size() == MaxUsesInFlight)
    Uses.erase(Uses.begin());
  Uses.push_back(std::move(New));
}

void StreamRaces::useOnHost(BufferWork::Kind Is, const Value &Address,
                            const Value &Bytes, bool Writes, const Expr *Site) {
  ObjectId Id = H.Pointers.soleObject(Address);
  if (!InFlight.contains(Id) || H.Now.object(Id)->Kind != Storage::Pinned ||
      !Site || Work.IsCapturing || H.hasFailed() || H.Others.running())
    return;
  Use New = useOf(Is, Address, Bytes, Writes);
  compare(Id, New, Site);
}

void StreamRaces::called(const Call &C, CallKind How) {
  Accessed.reset();
  UnseenCodeGaveStream |= How == CallKind::Unseen && C.Callee &&
                          isStream(C.Callee->getReturnType());
  if (InFlight.empty() || H.hasFailed())
    return;
  if (mayWait(C, How, H.Source))
    InFlight.clear();
  else if (How == CallKind::Modelled && identifierOf(C.Callee) == "memset")
    useOnHost(BufferWork::HostAccess, C.Arguments[0], C.Arguments[2], true,
              C.Site);
}

void StreamRaces::launched(const LaunchEvent &E) {
  std::optional<StreamOrder::Tick> When = enqueue(E.Stream);
  if (!When || !E.Recorded)
    return;
  for (auto [Index, Id] : llvm::enumerate(E.Buffers))
    if (Id)
      start(Id,
            {{.Writes = E.Written.contains(Id),
              .Launch = *E.Recorded,
              .Passed = unsigned(Index)}},
            *When, E.Site);
}

void StreamRaces::copying(const CopyRequest &Request,
                          std::optional<Direction> Way) {
  Accessed.reset();
  if (Request.isEmpty())
    return;
  if (!Request.IsCudaCall) {
    // Thrust's copies wait as they see fit.
    if (Way != Direction::HostToHost)
      return InFlight.clear();
    for (const Value *End : {&Request.From, &Request.To})
      useOnHost(BufferWork::HostAccess, *End, Request.Bytes, End == &Request.To,
                Request.Site);
    return;
  }
  Value Stream = Request.Stream.value_or(Value::pointer(0));
  std::optional<StreamOrder::Tick> When = enqueue(Stream);
  if (!When)
    return;
  for (const Value *End : {&Request.From, &Request.To}) {
    ObjectId Id = H.Pointers.soleObject(*End);
    // The call is done with pageable memory when it returns.
    if (!Id || isPageable(H.Now.object(Id)->Kind))
      continue;
    Use New = useOf(Request.IsSet ? BufferWork::Set : BufferWork::Copy, *End,
                    Request.Bytes, End == &Request.To);
    if (New.What.Writes)
      New.Source = Request.From;
    start(Id, std::move(New), *When, Request.Site);
  }
  // It blocks if its target is pageable, or if it is a plain set of pinned
  // memory.
  const Object *To = H.Now.objectAt(Request.To);
  bool ToDevice = Way ? statesDevice(*Way, false)
                      : (To && isOnDevice(To->Kind)) ||
                            (Request.IsSet && (!To || !isOnHost(To->Kind)));
  if (!ToDevice && (!Request.Stream || Way == Direction::HostToHost || !To ||
                    To->Kind != Storage::Pinned))
    waitedForStream(Stream);
}

void StreamRaces::hostUsed(const Value &Address, const Expr *Site) {
  Accessed.reset();
  // Calls have events of their own.
  if (InFlight.empty() || !Site->isGLValue())
    return;
  // Polling is a way to wait.
  if (Site->getType().isVolatileQualified())
    return InFlight.clear();
  useOnHost(BufferWork::HostAccess, Address, Value::integer(1), false, Site);
  if (Site->getType()->isScalarType())
    Accessed = {Address, Site};
}

void StreamRaces::written(ObjectId Id, Side By) {
  if (auto Stored = std::exchange(Accessed, std::nullopt);
      Stored && By == Side::Host && objectOf(Stored->first.Bits) == Id)
    useOnHost(BufferWork::HostAccess, Stored->first, Value::integer(1), true,
              Stored->second);
}

/// CUDA's own functions for this wait first.
void StreamRaces::freeing(const FreeEvent &E) {
  if (E.Expected == Storage::Heap)
    useOnHost(BufferWork::HostFree, E.Pointer, Value::integer(ToTheEnd), true,
              E.Site);
  else
    InFlight.clear();
}

} // namespace

std::unique_ptr<HostObserver> observeStreamRaces(const RunView &Run) {
  return std::make_unique<StreamRaces>(Run);
}

} // namespace cudamem
