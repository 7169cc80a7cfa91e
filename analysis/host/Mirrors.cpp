// Ranges that a loop leaves equal at the end of each iteration. Widening
// forgets what they hold, and this restores that they hold the same.

#include "analysis/host/CopyRecords.h"

namespace cudamem {

std::vector<unsigned> CopyRecords::copiesOfIteration() const {
  std::vector<unsigned> Found;
  const ActiveLoop &L = H.Here.loops().back();
  for (size_t Index = L.CopiesBefore; Index < H.Out.Copies.size(); ++Index)
    if (H.Out.Copies[Index].Iterations[H.Here.loops().size() - 1] ==
        L.Iteration)
      Found.push_back(Index);
  return Found;
}

std::optional<unsigned> CopyRecords::stillMirrors(unsigned Index) {
  const CopyState &State = stateOf(Index);
  for (const Value &End : {State.To, State.From})
    if (ObjectId Id = H.Pointers.soleObject(End);
        !Id || H.Now.object(Id)->Serial > H.Here.loops().back().ObjectsBefore)
      return std::nullopt;
  std::optional<Identity> AtSource = heldAt(State.From, State.FromRange);
  std::optional<unsigned> Last = lastCopyInto(State.To, State.ToRange);
  // A later execution stands for this one only if it is between the same bytes.
  if (!AtSource || AtSource != heldAt(State.To, State.ToRange) || !Last ||
      H.Out.Copies[*Last].TargetKey != H.Out.Copies[Index].TargetKey ||
      !isSame(stateOf(*Last).From, State.From) ||
      stateOf(*Last).FromRange != State.FromRange)
    return std::nullopt;
  return Last;
}

bool CopyRecords::assumeMirror(unsigned Index) {
  const CopyState &State = stateOf(Index);
  ObjectId Target = objectOf(State.To.Bits);
  if (H.Now.read(Target).Version || Target == objectOf(State.From.Bits))
    return false;
  std::optional<Identity> Held = identityOf(State.From, State.FromRange);
  if (Held)
    H.Now.write(Target).Version = H.Past.add({0, State.ToRange, Held, Index});
  return Held.has_value();
}

} // namespace cudamem
