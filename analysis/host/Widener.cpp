#include "analysis/host/Widener.h"

#include "analysis/host/Runtime.h"
#include "llvm/ADT/Sequence.h"

namespace cudamem {

namespace {

/// Offsets at which no cell lies, to count an object's other changes.
enum : int64_t { RestKey = -1, VersionKey = ToTheEnd, LifeKey };

} // namespace

bool Widener::swapsPointers(const Memory &Before, const Memory &Earlier) {
  for (ObjectId Id : H.Now.Held.differences(Before)) {
    if (!H.Objects.find(Id) || isMadeInLoop(Id))
      continue;
    for (const Cell &C : H.read(Id).Cells) {
      auto HeldIn = [&](const Memory &Then) {
        const Cell *Was = H.readIn(Then, Id).find(C.Offset, C.Size);
        return Was && isSame(Was->Held, C.Held);
      };
      if (C.Held.Kind == ValueKind::Pointer && H.soleObject(C.Held) &&
          !HeldIn(Before) && HeldIn(Earlier))
        return true;
    }
  }
  return false;
}

bool Widener::widenCell(ObjectId Id, Cell &C, const Value &Old) {
  if (isSame(C.Held, Old) && C.Held.Kind == Old.Kind &&
      C.Held.Loose == Old.Loose)
    return false;
  bool IsNew = isFirstChange(Id, C.Offset);
  if (C.Held.Kind != ValueKind::Pointer) {
    H.dropped(Old);
    C.Held.Symbol = H.Names.fresh(H.Names[C.Held.Symbol].Origins | NewDoubt);
    return IsNew;
  }
  HostThread::ObjectSet Before, After;
  H.addTargets(Old, Before);
  H.addTargets(C.Held, After);
  // What an iteration allocates, no other pointer of ours can name in the next.
  bool Grows =
      !Before.contains(H.External) && llvm::any_of(After, [&](ObjectId Target) {
        const Object *O = H.Objects.find(Target);
        return !Before.contains(Target) && O &&
               (O->Serial <= StartSerial || O->Kind == Storage::Foreign);
      });
  bool WasPlaced = !Old.Symbol, WasFirm = !Old.Loose;
  C.Held = H.either(C.Held, Old, true);
  const Object *Target = H.objectAt(C.Held);
  if (!IsNew && Grows && Target && Target->Kind == Storage::Alias &&
      !isFirstChange(Id, ~C.Offset - 2)) {
    // A walk along a list would grow for ever.
    H.dropped(C.Held);
    C.Held = H.externalPointer();
  }
  return IsNew || Grows || (WasPlaced && C.Held.Symbol) ||
         (WasFirm && C.Held.Loose);
}

bool Widener::widenObject(ObjectId Id, const Contents &Old) {
  Contents &New = H.write(Id);
  bool Changed = false;
  for (size_t Index = 0; Index < New.Cells.size(); ++Index) {
    Cell &C = New.Cells[Index];
    const Cell *Was = Old.find(C.Offset, C.Size);
    Value Before = Was ? Was->Held
                   : Old.Generation && !Old.RestIsZero
                       ? Value::unknown(C.Held.Kind)
                       : Value{.Kind = C.Held.Kind};
    Changed |= widenCell(Id, C, Before);
  }
  for (const Cell &C : Old.Cells)
    if (!New.find(C.Offset, C.Size))
      Changed |= isFirstChange(Id, C.Offset);
  if (New.Generation != Old.Generation || New.RestIsZero != Old.RestIsZero) {
    New.RestIsZero = false;
    New.Generation = H.newGeneration();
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
  for (ObjectId Id : H.Now.Held.differences(Before)) {
    if (!H.Objects.find(Id))
      continue;
    const Contents &Old = H.readIn(Before, Id);
    bool IsNewAllocation =
        isMadeInLoop(Id) && !Before.peek(Id) && Old.Life == Liveness::Freed;
    if (!IsNewAllocation)
      Changed |= widenObject(Id, Old);
    ++H.Steps;
  }
  return Changed;
}

bool Widener::widen(const Memory &Before, OriginSet Doubt) {
  NewDoubt = Doubt;
  std::vector<unsigned> Held;
  for (unsigned Index :
       std::exchange(HasWidened, true) ? Mirrors : H.Cuda.copiesOfIteration())
    if (std::optional<unsigned> Latest = H.Cuda.stillMirrors(Index))
      Held.push_back(*Latest);
  bool Changed = widenMemory(Before);
  size_t WereAssumed = std::exchange(Mirrors, {}).size();
  uint32_t Newest = H.Past.newest();
  for (unsigned Index : Held)
    if (H.Cuda.assumeMirror(Index))
      Mirrors.push_back(Index);
  Assumed.clear();
  Assumed.insert_range(llvm::seq(Newest + 1, H.Past.newest() + 1));
  return Changed || Mirrors.size() < WereAssumed;
}

} // namespace cudamem
