// Ranges that a loop leaves equal at the end of each iteration. Widening
// forgets what they hold, and this restores that they hold the same.

#include "analysis/host/Runtime.h"

namespace cudamem {

std::vector<unsigned> Runtime::copiesOfIteration() const {
  std::vector<unsigned> Found;
  const ActiveLoop &L = Loops.back();
  for (size_t Index = FirstCopy + L.FirstCopy; Index < Out.Copies.size();
       ++Index)
    if (Out.Copies[Index].Iterations[Loops.size() - 1] == L.Iteration)
      Found.push_back(Index);
  return Found;
}

std::optional<unsigned> Runtime::stillMirrors(unsigned Index) {
  const CopyState &State = stateOf(Index);
  for (const Value &End : {State.To, State.From})
    if (ObjectId Id = H->soleObject(End);
        !Id || H->Objects.find(Id)->Serial > Loops.back().ObjectsBefore)
      return std::nullopt;
  std::optional<Identity> AtSource = heldAt(State.From, State.FromRange);
  std::optional<unsigned> Last = lastCopyInto(State.To, State.ToRange);
  // A later execution stands for this one only if it is between the same bytes.
  if (!AtSource || AtSource != heldAt(State.To, State.ToRange) || !Last ||
      Out.Copies[*Last].TargetKey != Out.Copies[Index].TargetKey ||
      !isSame(stateOf(*Last).From, State.From) ||
      stateOf(*Last).FromRange != State.FromRange)
    return std::nullopt;
  return Last;
}

bool Runtime::assumeMirror(unsigned Index) {
  const CopyState &State = stateOf(Index);
  ObjectId Target = objectOf(State.To.Bits);
  if (H->read(Target).Version || Target == objectOf(State.From.Bits))
    return false;
  std::optional<Identity> Held = identityOf(State.From, State.FromRange);
  if (Held)
    H->write(Target).Version = H->Past.add({0, State.ToRange, Held, Index});
  return Held.has_value();
}

} // namespace cudamem
