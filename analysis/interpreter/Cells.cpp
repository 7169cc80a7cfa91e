// Reading, writing and merging the values that objects hold.

#include "analysis/interpreter/Interpreter.h"

namespace cudamem {

namespace {

void addUnread(Contents &Into, const Contents &From, bool HasFailed) {
  for (UnreadCopy Copy : From.Unread) {
    UnreadCopy Added{Copy.Index, Copy.IsLeftByFailure || HasFailed};
    if (!llvm::is_contained(Into.Unread, Copy) &&
        !llvm::is_contained(Into.Unread, Added))
      Into.Unread.push_back(Added);
  }
}

} // namespace

const Contents &Interpreter::readIn(const Memory &Held, ObjectId Id) {
  static const Contents Unwritten;
  if (const Contents *Found = Held.peek(Id))
    return *Found;
  const Object *O = Objects.find(Id);
  return O && O->Initial ? *O->Initial : Unwritten;
}

Contents &Interpreter::write(ObjectId Id) {
  ContentsPtr &Slot = Now.Held.slot(Id);
  if (!Slot || Slot->UseCount() > 1)
    Slot = new Contents(read(Id));
  return *Slot;
}

std::optional<Value> Interpreter::readCell(int64_t Address, ScalarType Type) {
  const Contents &Held = read(objectOf(Address));
  int64_t Offset = offsetOf(Address);
  if (const Cell *Found = Held.find(Offset, Type.Bytes)) {
    if (Found->Held.Kind == Type.Kind)
      return Found->Held;
    dropped(Found->Held);
    return std::nullopt;
  }
  if (Held.RestIsZero && Held.overlapping(Offset, Type.Bytes).empty())
    return Value{.Kind = Type.Kind};
  return std::nullopt;
}

void Interpreter::writeCell(int64_t Address, int64_t Size, Value New,
                            LaneMask Lanes) {
  ObjectId Id = objectOf(Address);
  const Object *O = Objects.find(Id);
  if (!O || O->Ignored)
    return;
  int64_t Offset = offsetOf(Address);
  Contents &Held = write(Id);
  const Cell *Old = Held.find(Offset, Size);
  if (!Old && !Held.overlapping(Offset, Size).empty())
    eraseCells(Id, Offset, Size);
  if (O->Owners & Present & ~Lanes) {
    if (Old)
      New = blend(Lanes, New, Old->Held);
    else if (Held.RestIsZero)
      New = blend(Lanes, New, {.Kind = New.Kind});
    else if (Held.Generation)
      New = blend(Lanes, New, Value::unknown(New.Kind));
  }
  Held.put({Offset, Size, std::move(New)});
}

void Interpreter::eraseCells(ObjectId Id, int64_t Offset, int64_t Size) {
  const Object *O = Objects.find(Id);
  if (!O || O->Ignored)
    return;
  Contents &Held = write(Id);
  // What is written over in part may keep some of a pointer.
  for (const Cell &Old : Held.overlapping(Offset, Size))
    dropped(Old.Held);
  Held.erase(Offset, Size);
  Held.RestIsZero = false;
  Held.Generation = newGeneration();
}

void Interpreter::copyCells(int64_t To, int64_t From, int64_t Size,
                            LaneMask Lanes) {
  const Contents &Source = read(objectOf(From));
  int64_t Start = offsetOf(From);
  llvm::SmallVector<Cell> Copied(Source.overlapping(Start, Size));
  int64_t Covered = 0;
  for (const Cell &C : Copied)
    Covered += C.Size;
  // Erasing first would lose what the other lanes hold.
  if (Covered != Size && !Source.Generation && !Source.RestIsZero &&
      Lanes != Present)
    Covered = Size;
  if (Covered != Size)
    eraseCells(objectOf(To), offsetOf(To), Size);
  for (Cell &C : Copied) {
    if (C.Offset >= Start && C.Offset + C.Size <= Start + Size) {
      writeCell(To + C.Offset - Start, C.Size, std::move(C.Held), Lanes);
      continue;
    }
    dropped(C.Held);
    int64_t First = std::max(C.Offset, Start);
    eraseCells(objectOf(To), offsetOf(To) + First - Start,
               std::min(C.Offset + C.Size, Start + Size) - First);
  }
}

/// What the failure did matters only to proofs about copies, and to the flags
/// by which later code hears of it.
void Interpreter::mergeFailure(Path &Into, const Path &Failing, ObjectId Id) {
  if (!Objects.find(Id))
    return;
  const Contents &Other = readIn(Failing.Held, Id);
  ContentsPtr Merged = new Contents(readIn(Into.Held, Id));
  for (Cell &C : Merged->Cells)
    if (const Cell *Twin = Other.find(C.Offset, C.Size);
        Twin && Other.ChangedByFailure)
      C.Held = unlessFailed(C.Held, Twin->Held);
  if (Other.ChangedByFailure)
    Merged->Version = 0;
  addUnread(*Merged, Other, /*HasFailed=*/true);
  Into.Held.slot(Id) = std::move(Merged);
}

void Interpreter::mergeContents(Path &Into, const Path &From, ObjectId Id) {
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
    bool Equally = Into.Detours == From.Detours;
    Value Common = From.Detours < Into.Detours
                       ? either(OfFrom, OfInto, Equally)
                       : either(OfInto, OfFrom, Equally);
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
    Same.Loose |= Same.Kind == ValueKind::Pointer;
    return Same;
  };

  ContentsPtr Merged = new Contents;
  Merged->Cells.reserve(A.Cells.size());
  bool LostCells = false;
  auto Add = [&](const Contents &Own, const Contents &Other, bool IsInto) {
    for (const Cell &C : Own.Cells) {
      const Cell *Twin = Other.find(C.Offset, C.Size);
      if (Twin && Twin->Held.Kind == C.Held.Kind) {
        if (IsInto)
          Merged->Cells.push_back(
              {C.Offset, C.Size, Merge(C.Held, Twin->Held)});
      } else if (!Other.overlapping(C.Offset, C.Size).empty()) {
        dropped(C.Held);
        LostCells = true;
      } else {
        Value Missing = Counterpart(C, Other);
        Merged->Cells.push_back(
            {C.Offset, C.Size,
             IsInto ? Merge(C.Held, Missing) : Merge(Missing, C.Held)});
      }
    }
  };
  Add(A, B, true);
  size_t OfBoth = Merged->Cells.size();
  Add(B, A, false);
  std::inplace_merge(Merged->Cells.begin(), Merged->Cells.begin() + OfBoth,
                     Merged->Cells.end(), [](const Cell &X, const Cell &Y) {
                       return X.Offset < Y.Offset;
                     });
  Steps += Merged->Cells.size();

  bool SameRest = !LostCells && A.Generation == B.Generation &&
                  A.RestIsZero == B.RestIsZero;
  Merged->RestIsZero = SameRest && A.RestIsZero;
  Merged->Generation = SameRest ? A.Generation : newGeneration();
  Merged->Life = A.Life == B.Life ? A.Life : Liveness::MaybeFreed;
  Merged->Version = A.Version == B.Version ? A.Version : 0;
  Merged->Unread = A.Unread;
  addUnread(*Merged, B, /*HasFailed=*/From.Failed && !Into.Failed);
  Merged->ChangedByFailure =
      Into.Failed && (A.ChangedByFailure || B.ChangedByFailure);
  Into.Held.slot(Id) = std::move(Merged);
}

} // namespace cudamem
