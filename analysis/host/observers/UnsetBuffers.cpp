// Buffers that a launch or copy is given before anything has written all of
// them, and pointers that are freed before they are set.

#include "analysis/host/observers/RunView.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

class UnsetBuffers final : public HostObserver {
public:
  explicit UnsetBuffers(const RunView &Run) : H(Run.H), Buffers(Run.Buffers) {}

  void launched(const LaunchEvent &E) override;
  void copying(const CopyRequest &Request,
               std::optional<Direction> Way) override;
  void called(const Call &C, CallKind How) override;
  void finish() override;

private:
  /// How far the buffer may have been written. Absent when that is to its end.
  std::optional<int64_t> setBytes(ObjectId Id);
  UnsetUse &add(UnsetUse::Kind Is, const Expr *Site, ObjectId Id, int64_t Set) {
    return Found
        .emplace_back(Id, UnsetUse{H.Here.eventAt(Site), Is,
                                   Buffers.describe(Id), uint64_t(Set)})
        .second;
  }

  HostCore &H;
  const Allocations &Buffers;
  /// For a buffer and a version of it that only copies of known extent have
  /// made.
  llvm::DenseMap<std::pair<ObjectId, uint32_t>, int64_t> Ends;
  /// The buffer and end of the copy whose call has yet to return.
  std::optional<std::pair<ObjectId, int64_t>> Filling;
  std::vector<std::pair<ObjectId, UnsetUse>> Found;
};

std::optional<int64_t> UnsetBuffers::setBytes(ObjectId Id) {
  const Object *O = H.Now.object(Id);
  if (!O || !Buffers.find(Id) || O->Volatile || H.hasFailed() ||
      H.Seen.HasGaps || H.Others.areConcurrent() ||
      !llvm::is_contained({Storage::Device, Storage::Pool, Storage::Managed},
                          O->Kind))
    return std::nullopt;
  const Contents &Held = H.Now.read(Id);
  if (Held.Life != Liveness::Live)
    return std::nullopt;
  if (!Held.Generation && !Held.Version && Held.Cells.empty())
    return 0;
  auto End = Ends.find({Id, Held.Version});
  return End == Ends.end() || End->second >= O->Bytes
             ? std::nullopt
             : std::optional(End->second);
}

void UnsetBuffers::launched(const LaunchEvent &E) {
  for (auto [Index, Id] : llvm::enumerate(E.Buffers))
    if (std::optional<int64_t> Set = E.Recorded ? setBytes(Id) : std::nullopt) {
      UnsetUse &Made = add(UnsetUse::Launch, E.Site, Id, *Set);
      Made.LaunchIndex = *E.Recorded;
      Made.BufferIndex = Index;
    }
}

void UnsetBuffers::copying(const CopyRequest &Request,
                           std::optional<Direction> Way) {
  auto EndIn = [&](const Value &Pointer) -> std::optional<int64_t> {
    if (Request.Rows || !Pointer.isConstant() || !Request.Bytes.isConstant())
      return std::nullopt;
    return offsetOf(Pointer.Bits) + Request.Bytes.Bits;
  };
  Filling.reset();
  if (Request.isEmpty())
    return;
  ObjectId From = H.Pointers.soleObject(Request.From),
           To = H.Pointers.soleObject(Request.To);
  if (std::optional<int64_t> Set =
          Way == Direction::DeviceToHost ? setBytes(From) : std::nullopt;
      Set && (!*Set || EndIn(Request.From) > Set)) {
    const auto *Called = dyn_cast_or_null<CallExpr>(Request.Site);
    add(UnsetUse::Copy, Request.Site, From, *Set).Callee =
        identifierOf(Called ? Called->getDirectCallee() : nullptr);
  }

  if (std::optional<int64_t> Set = setBytes(To), End = EndIn(Request.To);
      Set && End)
    Filling = {To, std::max(*Set, *End)};
}

void UnsetBuffers::called(const Call &C, CallKind How) {
  if (auto Filled = std::exchange(Filling, std::nullopt);
      Filled && H.Now.read(Filled->first).Version)
    Ends[{Filled->first, H.Now.read(Filled->first).Version}] = Filled->second;
  StringRef Name = identifierOf(C.Callee);
  if (How != CallKind::Modelled || !Name.starts_with("cudaFree") ||
      C.Sources.empty() || H.hasFailed())
    return;
  const Symbol &Pointer = H.Names[C.Arguments[0].Symbol];
  if (Pointer.Origins != FromNothing)
    return;
  UnsetUse &Made = add(UnsetUse::Free, C.Site, 0, 0);
  Made.Callee = Name;
  Made.Target.Name = baseName(C.Sources[0]);
}
void UnsetBuffers::finish() {
  // A graph that keeps the buffer runs its work later, when it may be set.
  for (auto &[Id, Use] : Found)
    if (!Id || !H.Now.object(Id)->Volatile)
      H.Out.Unset.push_back(std::move(Use));
}

} // namespace

std::unique_ptr<HostObserver> observeUnsetBuffers(const RunView &Run) {
  return std::make_unique<UnsetBuffers>(Run);
}

} // namespace cudamem
