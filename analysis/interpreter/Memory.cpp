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
  Pages &Own = Id < FirstLastingObject ? Stack : Lasting;
  if (Id < FirstLastingObject)
    HighestOnStack = std::max(HighestOnStack, Id);
  size_t Index = slotIndex(Id), Number = Index / PageSlots;
  if (Number >= Own.size())
    Own.resize(Number + 1);
  if (!Own[Number])
    Own[Number] = new Page;
  else if (Own[Number]->UseCount() > 1)
    Own[Number] = new Page(*Own[Number]);
  return Own[Number]->Slots[Index % PageSlots];
}

void Memory::clearAbove(size_t StackSize) {
  size_t Kept = StackSize / PageSlots + 1;
  Stack.truncate(std::min(Stack.size(), Kept));
  for (ObjectId Id = std::min<size_t>(HighestOnStack, Kept * PageSlots - 1);
       Id > StackSize; --Id)
    if (peek(Id))
      slot(Id) = nullptr;
  HighestOnStack = StackSize;
}

llvm::SmallVector<ObjectId> Memory::differences(const Memory &Other) const {
  static const Page Empty;
  llvm::SmallVector<ObjectId> Found;
  auto Compare = [&](const Pages &A, const Pages &B, ObjectId First) {
    for (size_t Number = 0; Number < std::max(A.size(), B.size()); ++Number) {
      auto Of = [&](const Pages &All) {
        return Number < All.size() && All[Number] ? All[Number].get() : &Empty;
      };
      const Page *OfA = Of(A), *OfB = Of(B);
      for (size_t Index = 0; OfA != OfB && Index < PageSlots; ++Index)
        if (OfA->Slots[Index] != OfB->Slots[Index])
          Found.push_back(First + Number * PageSlots + Index);
    }
  };
  Compare(Stack, Other.Stack, 0);
  Compare(Lasting, Other.Lasting, FirstLastingObject);
  return Found;
}

} // namespace cudamem
