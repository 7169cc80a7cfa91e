#include "analysis/host/Widener.h"

#include "llvm/ADT/Sequence.h"

namespace cudamem {

namespace {

/// Offsets at which no cell lies, to count an object's other changes.
enum : int64_t { RestKey = -1, VersionKey = ToTheEnd, LifeKey };

} // namespace

bool Widener::swapsPointers(const Memory &Before, const Memory &Earlier) {
  for (ObjectId Id : H.Now.memory().differences(Before)) {
    if (!H.Now.object(Id) || isMadeInLoop(Id))
      continue;
    for (const Cell &C : H.Now.read(Id).Cells) {
      auto HeldIn = [&](const Memory &Then) {
        const Cell *Was = H.Now.readIn(Then, Id).find(C.Offset, C.Size);
        return Was && isSame(Was->Held, C.Held);
      };
      if (C.Held.Kind == ValueKind::Pointer && H.Pointers.soleObject(C.Held) &&
          !HeldIn(Before) && HeldIn(Earlier))
        return true;
    }
  }
  return false;
}

bool Widener::widenCell(ObjectId Id, Cell &C, const Value &Old) {
  if (isSame(C.Held, Old) && C.Held.Kind == Old.Kind &&
      C.Held.mayBeElsewhere() == Old.mayBeElsewhere())
    return false;
  bool IsNew = isFirstChange(Id, C.Offset);
  if (C.Held.Kind != ValueKind::Pointer) {
    H.Pointers.escape(Old);
    C.Held.Symbol = H.Names.choice(C.Held.Symbol, Old.Symbol,
                                   H.Names[C.Held.Symbol].Origins | NewOrigins);
    return IsNew;
  }
  ObjectSet Before, After;
  H.Pointers.addTargets(Old, Before);
  H.Pointers.addTargets(C.Held, After);
  // What an iteration allocates, no other pointer of ours can name in the next.
  bool Grows =
      !Before.contains(H.Pointers.external()) &&
      llvm::any_of(After, [&](ObjectId Target) {
        const Object *O = H.Now.object(Target);
        return !Before.contains(Target) && O &&
               (O->Serial <= StartSerial || O->Kind == Storage::Foreign);
      });
  bool WasPlaced = !Old.Symbol, WasFirm = !Old.mayBeElsewhere();
  C.Held = H.Values.either(C.Held, Old, true);
  const Object *Target = H.Now.objectAt(C.Held);
  if (!IsNew && Grows && Target && Target->Kind == Storage::Alias &&
      !isFirstChange(Id, ~C.Offset - 2)) {
    // A walk along a list would grow for ever.
    H.Pointers.escape(C.Held);
    C.Held = H.Values.externalPointer();
  }
  return IsNew || Grows || (WasPlaced && C.Held.Symbol) ||
         (WasFirm && C.Held.mayBeElsewhere());
}

bool Widener::widenObject(ObjectId Id, const Contents &Old) {
  Contents &New = H.Now.write(Id);
  bool Changed = false;
  for (size_t Index = 0; Index < New.Cells.size(); ++Index) {
    Cell &C = New.Cells[Index];
    const Cell *Was = Old.find(C.Offset, C.Size);
    Value Before = Was ? Was->Held
                   : Old.Generation && !Old.RestIsZero
                       ? Value::unknown(C.Held.Kind)
                       : Value{.Kind = C.Held.Kind};
    [[maybe_unused]] bool Differs = !isSame(C.Held, Before);
    Changed |= widenCell(Id, C, Before);
    assert(!Differs || !C.Held.isConstant() || C.Held.mayBeElsewhere());
  }
  for (const Cell &C : Old.Cells)
    if (!New.find(C.Offset, C.Size))
      Changed |= isFirstChange(Id, C.Offset);
  if (New.Generation != Old.Generation || New.RestIsZero != Old.RestIsZero) {
    New.RestIsZero = false;
    New.Generation = H.Now.newGeneration();
    Changed |= isFirstChange(Id, RestKey);
  }
  if (New.Version != Old.Version) {
    New.Version = 0;
    Changed |= Old.Version && !Assumed.contains(Old.Version) &&
               (!isMadeInLoop(Id) || isFirstChange(Id, VersionKey));
  }
  if (New.Life != Old.Life) {
    New.Life = Liveness::MaybeFreed;
    Changed |= Old.Life != Liveness::MaybeFreed &&
               (!isMadeInLoop(Id) || isFirstChange(Id, LifeKey));
  }
  return Changed;
}

bool Widener::widenMemory(const Memory &Before) {
  bool Changed = false;
  for (ObjectId Id : H.Now.memory().differences(Before)) {
    if (!H.Now.object(Id))
      continue;
    const Contents &Old = H.Now.readIn(Before, Id);
    bool IsNewAllocation =
        isMadeInLoop(Id) && !Before.peek(Id) && Old.Life == Liveness::Freed;
    if (!IsNewAllocation)
      Changed |= widenObject(Id, Old);
    H.Now.spend(1);
  }
  return Changed;
}

bool Widener::widen(const Memory &Before, OriginSet Origins) {
  NewOrigins = Origins;
  std::vector<unsigned> Held;
  for (unsigned Index :
       std::exchange(HasWidened, true) ? Mirrors : Copies.copiesOfIteration())
    if (std::optional<unsigned> Latest = Copies.stillMirrors(Index))
      Held.push_back(*Latest);
  bool Changed = widenMemory(Before);
  size_t WereAssumed = std::exchange(Mirrors, {}).size();
  uint32_t Newest = H.Past.newest();
  for (unsigned Index : Held)
    if (Copies.assumeMirror(Index))
      Mirrors.push_back(Index);
  Assumed.clear();
  Assumed.insert_range(llvm::seq(Newest + 1, H.Past.newest() + 1));
  return Changed || Mirrors.size() < WereAssumed;
}

} // namespace cudamem
