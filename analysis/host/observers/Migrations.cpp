// Managed memory that passes between the host and a kernel within a loop.

#include "analysis/host/observers/RunView.h"

using namespace clang;

namespace cudamem {

namespace {

class Migrations final : public HostObserver {
public:
  explicit Migrations(const RunView &Run) : H(Run.H), Buffers(Run.Buffers) {}

  void hostUsed(const Value &Address, const Expr *Site) override;
  void launched(const LaunchEvent &E) override;
  void advised(const Value &Pointer) override {
    Tuned.insert(H.Pointers.soleObject(Pointer));
  }
  void finish() override {
    for (Migration &Move : llvm::drop_begin(H.Out.Migrations, First))
      Move.IsTuned = Tuned.contains(Move.BufferKey) || Tuned.contains(0);
  }

private:
  struct Residence {
    std::optional<bool> IsOnHost;
    /// The latest migration to the host.
    std::optional<size_t> HostTurn;
  };

  bool isManaged(ObjectId Id) const {
    const Object *O = H.Now.object(Id);
    return O && O->Kind == Storage::Managed;
  }
  /// Null unless the memory changes sides within a loop.
  Migration *migrate(ObjectId Id, bool ToHost, const Expr *Site);

  HostCore &H;
  const Allocations &Buffers;
  size_t First = H.Out.Migrations.size();
  llvm::DenseMap<ObjectId, Residence> Residences;
  /// Object 0, for a pointer that we cannot place, stands for all.
  llvm::DenseSet<ObjectId> Tuned;
};

Migration *Migrations::migrate(ObjectId Id, bool ToHost, const Expr *Site) {
  Residence &Made = Residences[Id];
  if (Made.IsOnHost == ToHost || H.hasFailed())
    return nullptr;
  Made.HostTurn.reset();
  if (!std::exchange(Made.IsOnHost, ToHost) || H.Here.loops().empty())
    return nullptr;
  Buffer Moved = Buffers.describe(Id);
  if (Moved.Name.empty())
    Moved.Name = identifierOf(H.Now.object(Id)->Declaration);
  unsigned Within = llvm::count_if(H.Here.loops(), [&](const ActiveLoop &L) {
    return Buffers.find(Id) && L.ObjectsBefore < H.Now.object(Id)->Serial;
  });
  Migration Turn{H.Here.eventAt(Site), std::move(Moved), Id, ToHost};
  Turn.AllocatedWithin = Within;
  return &H.Out.Migrations.emplace_back(std::move(Turn));
}

void Migrations::hostUsed(const Value &Address, const Expr *Site) {
  ObjectId Id = H.Pointers.soleObject(Address);
  if (!isManaged(Id))
    return;
  int64_t Begin = offsetOf(Address.Bits);
  int64_t Past = Begin + H.Source.Types.size(Site->getType());
  if (Migration *Turn = migrate(Id, true, Site)) {
    Turn->HostRange = {Begin, Past};
    Residences[Id].HostTurn = H.Out.Migrations.size() - 1;
  }
  if (!Residences[Id].HostTurn)
    return;
  auto &Range = H.Out.Migrations[*Residences[Id].HostTurn].HostRange;
  // A call such as `memset` uses more than its own type tells.
  if (Range && Address.isConstant() && Site->isGLValue())
    Range = {std::min(Range->first, Begin), std::max(Range->second, Past)};
  else
    Range.reset();
}

void Migrations::launched(const LaunchEvent &E) {
  for (ObjectId Id : E.Reached) {
    Migration *Turn = isManaged(Id) ? migrate(Id, false, E.Site) : nullptr;
    const ObjectId *Buffer = llvm::find(E.Buffers, Id);
    if (Turn && E.Recorded && Buffer != E.Buffers.end())
      Turn->KernelBuffer = {*E.Recorded, Buffer - E.Buffers.begin()};
  }
}

} // namespace

std::unique_ptr<HostObserver> observeMigrations(const RunView &Run) {
  return std::make_unique<Migrations>(Run);
}

} // namespace cudamem
