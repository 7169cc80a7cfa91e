// Joining paths, by the laws in State.h.

#include "analysis/interpreter/State.h"

namespace cudamem {

namespace {

using FactsPtr = llvm::IntrusiveRefCntPtr<const PathFact>;

FactsPtr commonFacts(const FactsPtr &OfOne, const FactsPtr &OfOther) {
  const PathFact *A = OfOne.get(), *B = OfOther.get();
  while (A && B && A != B) {
    const PathFact *&Deeper = A->Depth > B->Depth ? A : B;
    Deeper = Deeper->Older.get();
  }
  return A == B ? A : nullptr;
}

/// \p V with the stand-in that its path's checks have left it, which would be
/// lost when it and \p Rival become one new symbol.
Value asChecked(Value V, const Value &Rival, const FactsPtr &Facts) {
  if (V.Symbol && V.Symbol != Rival.Symbol && V.Kind == ValueKind::Integer)
    if (const PathFact *Fact = factAbout(V.Symbol, Facts.get()))
      V.Bits = Fact->Bits;
  return V;
}

void addUnread(Contents &Into, const Contents &From, bool HasFailed) {
  for (UnreadCopy Copy : From.Unread) {
    UnreadCopy Added{Copy.Index, Copy.IsLeftByFailure || HasFailed};
    if (!llvm::is_contained(Into.Unread, Copy) &&
        !llvm::is_contained(Into.Unread, Added))
      Into.Unread.push_back(Added);
  }
}

bool hasFailed(const Path &Way) {
  return Way.doubt().Reasons.has(Doubt::FailedCall);
}

[[maybe_unused]] bool obeysLaws(const Value &Joined, const Value &A,
                                const Value &B, bool EquallyLikely) {
  if (!A.isConstant() || !B.isConstant())
    return true;
  if (A.Bits == B.Bits)
    return Joined.Bits == A.Bits && !Joined.Unknown && !Joined.Symbol;
  return !EquallyLikely || !Joined.isConstant() || Joined.mayBeElsewhere();
}

} // namespace

/// What the failure did matters only to proofs about copies, and to the flags
/// by which later code hears of it.
void State::joinFailure(Path &Into, const Path &Failing, ObjectId Id) {
  if (!Objects.find(Id))
    return;
  const Contents &Other = readIn(Failing.Held, Id);
  ContentsPtr Joined = new Contents(readIn(Into.Held, Id));
  for (Cell &C : Joined->Cells)
    if (const Cell *Twin = Other.find(C.Offset, C.Size);
        Twin && Other.ChangedByFailure)
      C.Held = Values->unlessFailed(C.Held, Twin->Held);
  if (Other.ChangedByFailure)
    Joined->Version = 0;
  addUnread(*Joined, Other, /*HasFailed=*/true);
  Into.Held.slot(Id) = std::move(Joined);
}

void State::joinContents(Path &Into, const Path &From, ObjectId Id) {
  const Object *O = Objects.find(Id);
  if (!O)
    return;
  const Contents &A = readIn(Into.Held, Id), &B = readIn(From.Held, Id);
  LaneMask Shared = Into.Active & From.Active;
  LaneMask OnlyFrom = From.Active & ~Into.Active;
  bool OnlyShared = !(O->Owners & Present & ~Shared);
  auto Merge = [&](const Value &OfInto, const Value &OfFrom) {
    Value Result = blend(OnlyFrom, OfFrom, OfInto);
    if (!Shared)
      return Result;
    bool Equally =
        Into.Doubted.UnlikelyBranches == From.Doubted.UnlikelyBranches;
    Value Own = asChecked(OfInto, OfFrom, Into.Facts),
          Other = asChecked(OfFrom, OfInto, From.Facts);
    Value Common = From.Doubted.UnlikelyBranches < Into.Doubted.UnlikelyBranches
                       ? Values->either(Other, Own, Equally)
                       : Values->either(Own, Other, Equally);
    assert(obeysLaws(Common, OfInto, OfFrom, Equally));
    return OnlyShared ? Common : blend(Shared, Common, Result);
  };
  // A cell that the other side lacks meets whatever lies between its cells.
  auto Counterpart = [&](const Cell &C, const Contents &Other) {
    if (Other.RestIsZero)
      return Value{.Kind = C.Held.Kind};
    if (Other.Generation)
      return Value::unknown(C.Held.Kind);
    // Reading what was never written is undefined, so any value will do.
    Value Same = C.Held;
    Same.Doubts.addIf(Doubt::Target, Same.Kind == ValueKind::Pointer);
    return Same;
  };

  ContentsPtr Joined = new Contents;
  Joined->Cells.reserve(A.Cells.size());
  bool LostCells = false;
  auto Add = [&](const Contents &Own, const Contents &Other, bool IsInto) {
    for (const Cell &C : Own.Cells) {
      const Cell *Twin = Other.find(C.Offset, C.Size);
      if (Twin && Twin->Held.Kind == C.Held.Kind) {
        if (IsInto)
          Joined->Cells.push_back(
              {C.Offset, C.Size, Merge(C.Held, Twin->Held)});
      } else if (!Other.overlapping(C.Offset, C.Size).empty()) {
        Values->dropped(C.Held);
        LostCells = true;
      } else {
        Value Missing = Counterpart(C, Other);
        Joined->Cells.push_back(
            {C.Offset, C.Size,
             IsInto ? Merge(C.Held, Missing) : Merge(Missing, C.Held)});
      }
    }
  };
  Add(A, B, true);
  size_t OfBoth = Joined->Cells.size();
  Add(B, A, false);
  std::inplace_merge(Joined->Cells.begin(), Joined->Cells.begin() + OfBoth,
                     Joined->Cells.end(), [](const Cell &X, const Cell &Y) {
                       return X.Offset < Y.Offset;
                     });
  assert(llvm::is_sorted(Joined->Cells, [](const Cell &X, const Cell &Y) {
    return X.Offset < Y.Offset;
  }));
  Steps += Joined->Cells.size();

  bool SameRest = !LostCells && A.Generation == B.Generation &&
                  A.RestIsZero == B.RestIsZero;
  Joined->RestIsZero = SameRest && A.RestIsZero;
  Joined->Generation = SameRest ? A.Generation : newGeneration();
  Joined->Life = A.Life == B.Life ? A.Life : Liveness::MaybeFreed;
  Joined->Version = A.Version == B.Version ? A.Version : 0;
  Joined->Unread = A.Unread;
  addUnread(*Joined, B, /*HasFailed=*/hasFailed(From) && !hasFailed(Into));
  Joined->ChangedByFailure =
      hasFailed(Into) && (A.ChangedByFailure || B.ChangedByFailure);
  Into.Held.slot(Id) = std::move(Joined);
}

void State::joinInto(Path &Into, Path From, const Path *Included) {
  if (!From.Active || Spent)
    return;
  if (!Into.Active && From.Active == Present) {
    Into = std::move(From);
    return;
  }
  if (hasFailed(Into) && !hasFailed(From))
    std::swap(Into, From);
  bool IsAbandoned = From.GivesUp && !hasFailed(Into);
  for (ObjectId Id :
       From.Held.differences(Included ? Included->Held : Into.Held)) {
    if (Into.Held.peek(Id) == From.Held.peek(Id))
      continue;
    IsAbandoned ? joinFailure(Into, From, Id) : joinContents(Into, From, Id);
    ++Steps;
  }
  if (IsAbandoned)
    return;

  PathDoubt &Own = Into.Doubted;
  const PathDoubt &Other = From.Doubted;
  DoubtSet Reasons = Own.Reasons;
  Reasons.add(Other.Reasons);
  Reasons.set(Doubt::FailedCall, hasFailed(Into));
  if (Into.Active) {
    Own.UnlikelyBranches =
        std::min(Own.UnlikelyBranches, Other.UnlikelyBranches);
    Own.Contradicted &= Other.Contradicted;
    Into.GivesUp &= From.GivesUp;
    Into.Facts = commonFacts(Into.Facts, From.Facts);
  } else {
    // Only lanes that are parked in it are left, and they know who gets here.
    Own = Other;
    Reasons.set(Doubt::Data, Other.Reasons.has(Doubt::Data));
  }
  Own.Reasons = Reasons;
  Into.Active |= From.Active;
}

void State::join(Path Other) {
  std::array<FactsPtr, 2> Before{Current.Facts, Other.Facts};
  bool BothGoOn = Current.Active && Other.Active && !Other.GivesUp && !Spent;
  joinInto(Current, std::move(Other), nullptr);
  if (BothGoOn)
    for (const FactsPtr &Own : Before)
      if (Own != Current.Facts)
        Values->forgot(Own.get(), facts());
  Current.Held.popTo(Objects.stackSize());
}

void State::wait(std::optional<WaitingPaths> &Waiting, size_t StackSize,
                 bool Returns) {
  Path Leaving = Current;
  Leaving.Held.popTo(StackSize);
  Leaving.GivesUp = Returns && hasFailed(Leaving);
  if (!Waiting) {
    Waiting = {Leaving, Leaving};
    return;
  }
  // The latest path stands for this one only if it counted for no less.
  const Path &Latest = Waiting->Latest;
  bool IsAlike =
      Latest.Active == Leaving.Active &&
      Leaving.Active == Waiting->Joined.Active &&
      Latest.GivesUp == Leaving.GivesUp &&
      hasFailed(Latest) == hasFailed(Leaving) &&
      Latest.Doubted.UnlikelyBranches <= Leaving.Doubted.UnlikelyBranches;
  joinInto(Waiting->Joined, Leaving, IsAlike ? &Latest : nullptr);
  Waiting->Latest = std::move(Leaving);
}

} // namespace cudamem
