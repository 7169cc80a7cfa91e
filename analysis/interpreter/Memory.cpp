#include "analysis/interpreter/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace cudamem {

llvm::ArrayRef<Cell> Contents::overlapping(int64_t Offset, int64_t Size) const {
  const Cell *First = llvm::partition_point(
      Cells, [&](const Cell &C) { return C.Offset + C.Size <= Offset; });
  const Cell *Last = First;
  while (Last != Cells.end() && Last->Offset < Offset + Size)
    ++Last;
  return {First, Last};
}

const Cell *Contents::find(int64_t Offset, int64_t Size) const {
  const Cell *Found = llvm::partition_point(
      Cells, [&](const Cell &C) { return C.Offset < Offset; });
  bool Matches =
      Found != Cells.end() && Found->Offset == Offset && Found->Size == Size;
  return Matches ? Found : nullptr;
}

void Contents::erase(int64_t Offset, int64_t Size) {
  llvm::ArrayRef<Cell> Old = overlapping(Offset, Size);
  Cells.erase(Old.begin(), Old.end());
}

void Contents::put(Cell New) {
  llvm::ArrayRef<Cell> Old = overlapping(New.Offset, New.Size);
  Cell *At = Cells.begin() + (Old.begin() - Cells.begin());
  if (Old.size() == 1)
    *At = std::move(New);
  else
    Cells.insert(Cells.erase(At, Old.end()), std::move(New));
}

ObjectId ObjectTable::push(Object New) {
  New.Serial = ++Created;
  Stack.push_back(std::move(New));
  return Stack.size();
}

ObjectId ObjectTable::add(Object New) {
  New.Serial = ++Created;
  Lasting.push_back(std::move(New));
  return FirstLastingObject + Lasting.size() - 1;
}

bool ObjectTable::isFull() const {
  // Half, since this is asked only between statements.
  return Stack.size() > FirstLastingObject / 2 ||
         Lasting.size() > (MaxObjects - FirstLastingObject) / 2;
}

ContentsPtr &Memory::slot(ObjectId Id) {
  auto &Slots = Id < FirstLastingObject ? Stack : Lasting;
  size_t Index = slotIndex(Id);
  if (Index >= Slots.size())
    Slots.resize(Index + 1);
  return Slots[Index];
}

llvm::SmallVector<ObjectId> Memory::differences(const Memory &Other) const {
  llvm::SmallVector<ObjectId> Found;
  auto Compare = [&](const std::vector<ContentsPtr> &A,
                     const std::vector<ContentsPtr> &B, ObjectId First) {
    const auto &Longer = A.size() > B.size() ? A : B;
    size_t Common = std::min(A.size(), B.size());
    for (size_t Index = 0; Index < Longer.size(); ++Index)
      if (Index < Common ? A[Index] != B[Index] : bool(Longer[Index]))
        Found.push_back(First + Index);
  };
  Compare(Stack, Other.Stack, 0);
  Compare(Lasting, Other.Lasting, FirstLastingObject);
  return Found;
}

} // namespace cudamem
