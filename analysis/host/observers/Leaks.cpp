// Buffers of CUDA's to which no pointer is left when a function returns or an
// iteration ends. As in a generational collector, only the buffers made since
// it began are looked for, and only from the objects that have changed since.

#include "analysis/host/ForgottenFields.h"
#include "analysis/host/Signatures.h"
#include "analysis/host/observers/RunView.h"

using namespace clang;

namespace cudamem {

namespace {

/// Each return may look at all of them, so their number bounds its cost.
constexpr size_t MaxWatchedBuffers = 256;

class Leaks final : public HostObserver {
public:
  explicit Leaks(const RunView &Run)
      : H(Run.H), Buffers(Run.Buffers), Work(Run.Work) {}

  void allocated(ObjectId Id, const Expr *Site) override;
  void called(const Call &C, CallKind How) override;
  void returned(const Call &C, const Value &Result, uint64_t Start) override;
  void iterationEnded(bool) override;
  void freeing(const FreeEvent &E) override;
  void deviceWasReset() override { Watched.clear(); }
  void finish() override;

private:
  struct WatchedBuffer {
    ObjectId Id;
    uint64_t Step;
    Event Allocation;
    /// Nothing in it can point to the buffer.
    Memory Before;
  };
  struct Loss {
    Leak Found;
    /// The same for all that one return or iteration loses.
    uint64_t Step;
    /// It is no alternative to an earlier loss, but may come on top of it.
    bool CanFollow;
  };

  /// Integers count too, as programs keep addresses in them.
  void addTargets(const Value &Held, ObjectSet &Out) const {
    if (Held.Kind != ValueKind::Real && objectOf(Held.Bits))
      H.Pointers.addTargets(Held, Out);
  }
  void closeOver(ObjectSet &Reached) const;
  /// Some path frees these, or gives them to code that may.
  void stopWatching(const ObjectSet &Ids) {
    llvm::erase_if(Watched,
                   [&](const WatchedBuffer &W) { return Ids.contains(W.Id); });
  }
  /// Of those made since step \p Start, the buffers that neither \p Result nor
  /// an older object leads to. They are watched no longer. \p Caller called the
  /// function that loses them.
  std::vector<Loss> takeLost(uint64_t Start, const Value &Result,
                             const Frame *Caller);
  void noteLostBy(const FunctionDecl *Function, uint64_t Start,
                  const Value &Result);

  HostCore &H;
  const Allocations &Buffers;
  const PendingWork &Work;
  /// Oldest first.
  std::vector<WatchedBuffer> Watched;
  std::vector<Loss> Losses;
  /// The step of the latest call that may have run the user's code unseen.
  uint64_t LastUnseenCall = 0;
  /// The addresses of fields that will be destroyed without being freed.
  llvm::SmallDenseSet<int64_t> Forgotten;
};

void Leaks::allocated(ObjectId Id, const Expr *Site) {
  const Allocated &Made = *Buffers.find(Id);
  // A container frees its own buffer, and a graph may.
  if (H.Given || H.hasFailed() || Work.IsCapturing ||
      !StringRef(Made.Allocator).starts_with("cu") ||
      isSame(Made.Bytes, Value::integer(0)))
    return;
  if (Watched.size() == MaxWatchedBuffers)
    Watched.erase(Watched.begin());
  Watched.push_back({Id, H.Now.steps(), H.Here.eventAt(Site), H.Now.memory()});
}

void Leaks::closeOver(ObjectSet &Reached) const {
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    if (const Contents &Held = H.Now.read(Reached[Next]);
        Held.Life != Liveness::Freed)
      for (const Cell &C : Held.Cells)
        if (!Forgotten.contains(addressOf(Reached[Next]) + C.Offset))
          addTargets(C.Held, Reached);
}

void Leaks::called(const Call &C, CallKind How) {
  if (How == CallKind::Run || Watched.empty() || H.hasFailed())
    return;
  bool IsLibrary = C.Callee && isInLibrary(C.Callee);
  StringRef Name = identifierOf(C.Callee);
  if (How != CallKind::Modelled &&
      (!IsLibrary || callbackOf(C.Callee, H.Source) != Callback::None))
    LastUnseenCall = H.Now.steps();
  if (IsLibrary && hasWord(Name, {"Ctx"}) &&
      hasWord(Name, {"Destroy", "Release", "Reset"}))
    return deviceWasReset();
  bool MayFree = isa_and_nonnull<CXXDestructorDecl>(C.Callee)
                     ? How != CallKind::Modelled
                     : !IsLibrary || isNamedToFree(C.Callee);
  if (!MayFree)
    return;
  ObjectSet Given;
  for (const Value &Argument : C.Arguments)
    addTargets(Argument, Given);
  addTargets(C.This.value_or(Value()), Given);
  if (How != CallKind::Modelled)
    closeOver(Given);
  stopWatching(Given);
}

/// The run destroys only the first element of an array that is deleted.
void Leaks::freeing(const FreeEvent &E) {
  const Allocated *Made = Buffers.find(E.Freed);
  const auto *New = dyn_cast_or_null<CXXNewExpr>(Made ? Made->Site : nullptr);
  if (!New || !New->isArray() || !New->getAllocatedType().isDestructedType())
    return;
  ObjectSet Owned;
  Owned.insert(E.Freed);
  closeOver(Owned);
  stopWatching(Owned);
}

std::vector<Leaks::Loss> Leaks::takeLost(uint64_t Start, const Value &Result,
                                         const Frame *Caller) {
  auto First = llvm::partition_point(
      Watched, [&](const WatchedBuffer &W) { return W.Step <= Start; });
  if (First == Watched.end() || !H.Now.active() || H.hasFailed())
    return {};
  ObjectSet Reached;
  addTargets(Result, Reached);
  // Globals and a caller's objects may seem younger, as they are made on their
  // first use.
  for (ObjectId Id : H.Now.memory().differences(First->Before))
    if (const Object *O = H.Now.object(Id);
        O && (Id < First->Id || !Buffers.find(Id) || O->Escaped))
      Reached.insert(Id);
  closeOver(Reached);

  std::vector<Loss> Lost;
  auto Take = [&](const WatchedBuffer &W) {
    if (Reached.contains(W.Id) || H.Now.read(W.Id).Life == Liveness::Freed)
      return false;
    // A global or a caller's object exposes all that it holds, but only unseen
    // code can have made use of that.
    bool MayBeTaken = Forgotten.empty() &&
                      (LastUnseenCall >= W.Step || H.Others.areConcurrent());
    if (MayBeTaken ? H.Pointers.isExposed(W.Id) : H.Now.object(W.Id)->Escaped)
      return true;
    Leak Found{W.Allocation, Buffers.describe(W.Id)};
    // The steps before these are in callers, which never had the pointer.
    size_t Callers = 0;
    for (const Frame *F = Caller; F; F = F->Caller)
      Callers += !isInLibrary(F->Function);
    Found.Blamed = std::min(Callers, Found.Chain.size() - 1);
    Lost.push_back({std::move(Found), H.Now.steps(),
                    !H.Here.loops().empty() || !H.Now.facts()});
    return true;
  };
  Watched.erase(std::remove_if(First, Watched.end(), Take), Watched.end());
  return Lost;
}

void Leaks::noteLostBy(const FunctionDecl *Function, uint64_t Start,
                       const Value &Result) {
  for (Loss &Each : takeLost(Start, Result, H.Here.frame())) {
    Each.Found.LostIn = H.Source.Where.of(Function->getDefinition());
    Each.Found.Function = plainName(Function);
    Losses.push_back(std::move(Each));
  }
}

void Leaks::returned(const Call &C, const Value &Result, uint64_t Start) {
  if (C.Callee->isMain())
    return;
  noteLostBy(C.Callee, Start, Result);
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  bool IsEntry = !H.Here.frame();
  if (!IsEntry || !Method || Watched.empty())
    return;
  for (const FieldDecl *Field : forgottenFields(H.Source, Method->getParent()))
    Forgotten.insert(C.This->Bits + H.Source.Types.offset(Field));
  if (!Forgotten.empty())
    noteLostBy(Method->getParent()->getDestructor(), Start, Result);
}

void Leaks::iterationEnded(bool) {
  const ActiveLoop &L = H.Here.loops().back();
  // One iteration is all that some loops have, such as those in macros.
  if (L.Iteration < 2)
    return;
  for (Loss &Each : takeLost(L.StepsBefore, {}, H.Here.frame()->Caller)) {
    Each.Found.LostIn = H.Source.Where.startOf(L.Statement);
    Each.Found.Repeats = true;
    Losses.push_back(std::move(Each));
  }
}

void Leaks::finish() {
  if (H.Seen.HasGaps || H.Out.Lost == HostLoss::Anywhere)
    return;
  std::map<Place, Loss *> ByLine;
  for (Loss &Each : Losses) {
    Loss *Earliest =
        ByLine.try_emplace(Each.Found.Chain[Each.Found.Blamed].Where, &Each)
            .first->second;
    Earliest->Found.Repeats |= Each.Step != Earliest->Step && Each.CanFollow;
  }
  for (const Loss *Earliest : llvm::make_second_range(ByLine))
    H.Out.Leaks.push_back(Earliest->Found);
}

} // namespace

std::unique_ptr<HostObserver> observeLeaks(const RunView &Run) {
  return std::make_unique<Leaks>(Run);
}

} // namespace cudamem
