// Objects and what they hold. An address is an integer with the object's number
// in its high bits, so casts, differences and alignment tests need no special
// case. Contents are shared between paths until one of them writes.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_MEMORY_H
#define CUDAMEM_ANALYSIS_INTERPRETER_MEMORY_H

#include "analysis/facts/Storage.h"
#include "analysis/interpreter/Value.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <deque>
#include <vector>

namespace clang {
class NamedDecl;
} // namespace clang

namespace cudamem {

/// 0 is where null points.
using ObjectId = uint32_t;

constexpr unsigned OffsetBits = 44;
/// Lower numbers are on the stack, and are used again.
constexpr ObjectId FirstLastingObject = 1 << 16;
constexpr ObjectId MaxObjects = 1 << 19;
/// The size of a range that runs to the end of any object.
constexpr int64_t ToTheEnd = int64_t(1) << OffsetBits;

inline int64_t offsetOf(int64_t Address) {
  return llvm::SignExtend64<OffsetBits>(Address);
}
inline ObjectId objectOf(int64_t Address) {
  return (uint64_t(Address) - offsetOf(Address)) >> OffsetBits;
}
inline int64_t addressOf(ObjectId Id) { return uint64_t(Id) << OffsetBits; }
/// Products of stand-ins can be huge, and must not land in another object.
inline int64_t advanceWithinObject(int64_t Address, int64_t Bytes) {
  return uint64_t(Address) - offsetOf(Address) +
         offsetOf(uint64_t(Address) + Bytes);
}

struct Cell {
  int64_t Offset;
  int64_t Size;
  Value Held;
};

enum class Liveness : uint8_t { Live, MaybeFreed, Freed };

/// A copy into an object that nothing has read yet.
struct UnreadCopy {
  uint32_t Index = 0;
  /// Its bytes are still there only if a call has failed.
  bool IsLeftByFailure = false;
  bool operator==(const UnreadCopy &) const = default;
};

struct Contents : llvm::RefCountedBase<Contents> {
  /// Sorted and disjoint.
  llvm::SmallVector<Cell, 1> Cells;
  /// Names the bytes between the cells; 0 when nothing ever wrote them.
  uint32_t Generation = 0;
  bool RestIsZero = false;

  // Only the host run uses these.
  /// Unseen code has just made it unknown, and nothing has looked at it since.
  bool IsUnobserved = false;
  Liveness Life = Liveness::Live;
  /// It was written after a call had failed.
  bool ChangedByFailure = false;
  /// The latest write in the object's history, or 0 for one without a past.
  uint32_t Version = 0;
  llvm::SmallVector<UnreadCopy, 0> Unread;

  llvm::ArrayRef<Cell> overlapping(int64_t Offset, int64_t Size) const;
  /// The cell with just these bytes.
  const Cell *find(int64_t Offset, int64_t Size) const;
  void erase(int64_t Offset, int64_t Size);
  /// Replaces whatever it overlaps.
  void put(Cell New);
};
using ContentsPtr = llvm::IntrusiveRefCntPtr<Contents>;

/// What is true of an object on every path.
struct Object {
  Storage Kind = Storage::Stack;
  /// The variable, function or dynamic type.
  const clang::NamedDecl *Declaration = nullptr;
  /// 0 when unknown.
  int64_t Bytes = 0;
  /// The lanes that have it.
  LaneMask Owners = AllLanes;
  /// Tells apart the objects that have had one number.
  uint32_t Serial = 0;
  /// Code that we cannot see may hold its address.
  bool Escaped = false;
  /// It has escaped, or such an object has pointed to it.
  bool IsExposed = false;
  /// It may change at any moment, as when another thread writes it.
  bool Volatile = false;
  /// Its values cannot matter, so none is kept.
  bool Ignored = false;
  /// Unseen code leaves it as it is.
  bool IsReadOnly = false;
  /// For the host: a copy has gone to it, on some path.
  bool IsCopyTarget = false;
  /// For a warp: some lane has stored to it, on some path.
  bool WasStored = false;
  /// What it holds on a path that has not written it.
  ContentsPtr Initial = nullptr;
  /// The step at which the host run last read or wrote it, on any path.
  uint64_t UsedAt = 0;
};

class ObjectTable {
public:
  ObjectId push(Object New);
  ObjectId add(Object New);
  void popTo(size_t Size) { Stack.resize(Size); }
  size_t stackSize() const { return Stack.size(); }
  bool isFull() const;
  /// The serial number of the newest object.
  uint32_t created() const { return Created; }

  /// Null for an address that is in no live object.
  Object *find(ObjectId Id) {
    if (Id < FirstLastingObject)
      return Id && Id <= Stack.size() ? &Stack[Id - 1] : nullptr;
    Id -= FirstLastingObject;
    return Id < Lasting.size() ? &Lasting[Id] : nullptr;
  }
  template <class Visitor> void forEach(Visitor Visit) {
    for (ObjectId Index = 0; Index < Stack.size(); ++Index)
      Visit(Index + 1, Stack[Index]);
    for (ObjectId Index = 0; Index < Lasting.size(); ++Index)
      Visit(Index + FirstLastingObject, Lasting[Index]);
  }

private:
  std::vector<Object> Stack;
  std::deque<Object> Lasting;
  uint32_t Created = 0;
};

/// The contents of all objects on one path. Copies share their pages until one
/// writes, so a fork costs little however many objects there are.
class Memory {
public:
  /// Null when this path has not written the object.
  const Contents *peek(ObjectId Id) const {
    const Pages &Own = Id < FirstLastingObject ? Stack : Lasting;
    size_t Index = slotIndex(Id), Number = Index / PageSlots;
    return Number < Own.size() && Own[Number]
               ? Own[Number]->Slots[Index % PageSlots].get()
               : nullptr;
  }
  ContentsPtr &slot(ObjectId Id);
  void popTo(size_t StackSize) {
    if (HighestOnStack > StackSize)
      clearAbove(StackSize);
  }
  /// The objects whose contents may differ from those in \p Other.
  llvm::SmallVector<ObjectId> differences(const Memory &Other) const;

private:
  static constexpr size_t PageSlots = 32;
  struct Page : llvm::RefCountedBase<Page> {
    std::array<ContentsPtr, PageSlots> Slots;
  };
  using Pages = llvm::SmallVector<llvm::IntrusiveRefCntPtr<Page>, 4>;

  static size_t slotIndex(ObjectId Id) {
    return Id < FirstLastingObject ? Id : Id - FirstLastingObject;
  }
  void clearAbove(size_t StackSize);

  Pages Stack, Lasting;
  ObjectId HighestOnStack = 0;
};

} // namespace cudamem

#endif
