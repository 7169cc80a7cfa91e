// Reading and writing the values that objects hold.

#include "analysis/interpreter/State.h"

namespace cudamem {

const Contents &State::readIn(const Memory &Held, ObjectId Id) {
  static const Contents Unwritten;
  if (const Contents *Found = Held.peek(Id))
    return *Found;
  const Object *O = Objects.find(Id);
  return O && O->Initial ? *O->Initial : Unwritten;
}

Contents &State::write(ObjectId Id) {
  ContentsPtr &Slot = Current.Held.slot(Id);
  if (!Slot || Slot->UseCount() > 1)
    Slot = new Contents(read(Id));
  assert(Slot->UseCount() == 1 && "a fork must not see this write");
  Slot->IsUnobserved = false;
  return *Slot;
}

void State::makeInitial(ObjectId Id) {
  Objects.find(Id)->Initial = std::move(Current.Held.slot(Id));
}

std::optional<Value> State::readCell(int64_t Address, ScalarType Type) {
  const Contents &Held = read(objectOf(Address));
  int64_t Offset = offsetOf(Address);
  if (const Cell *Found = Held.find(Offset, Type.Bytes)) {
    if (Found->Held.Kind == Type.Kind)
      return Found->Held;
    Values->dropped(Found->Held);
    return std::nullopt;
  }
  if (Held.RestIsZero && Held.overlapping(Offset, Type.Bytes).empty())
    return Value{.Kind = Type.Kind};
  return std::nullopt;
}

void State::writeCell(int64_t Address, int64_t Size, Value New,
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

void State::eraseCells(ObjectId Id, int64_t Offset, int64_t Size) {
  const Object *O = Objects.find(Id);
  if (!O || O->Ignored)
    return;
  Contents &Held = write(Id);
  // What is written over in part may keep some of a pointer.
  for (const Cell &Old : Held.overlapping(Offset, Size))
    Values->dropped(Old.Held);
  Held.erase(Offset, Size);
  Held.RestIsZero = false;
  Held.Generation = newGeneration();
}

void State::copyCells(int64_t To, int64_t From, int64_t Size, LaneMask Lanes) {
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
    Values->dropped(C.Held);
    int64_t First = std::max(C.Offset, Start);
    eraseCells(objectOf(To), offsetOf(To) + First - Start,
               std::min(C.Offset + C.Size, Start + Size) - First);
  }
}

} // namespace cudamem
