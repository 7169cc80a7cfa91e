// All that a run changes: its objects, and the path that it is on.
//
// The laws, which debug builds assert:
//
// Fork. A fork equals the path that it came from, and neither sees what the
// other writes afterwards.
//
// Join. The result has the lanes of both paths. A lane of just one keeps its
// values. In a lane of both, a value that the two agree on is kept, and any
// other is no longer a constant, unless one path is less likely than the other:
// then `Lattice::either` may prefer the likelier. Facts are those that both
// have, and doubts those that either has. Joining what is already joined
// changes nothing.
//
// One exception keeps checked calls cheap. A path that returns after a failed
// call leaves only its unread copies, what it wrote and the flags that it set.
//
// Widen. See `host/Widener.h`.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_STATE_H
#define CUDAMEM_ANALYSIS_INTERPRETER_STATE_H

#include "analysis/interpreter/Path.h"

namespace cudamem {

/// What becomes of values when paths meet or memory loses them.
class Lattice {
public:
  virtual ~Lattice() = default;
  /// What a lane holds that may come by either path. \p Likely is no less
  /// likely than \p Other.
  virtual Value either(const Value &Likely, const Value &Other,
                       bool EquallyLikely) = 0;
  /// What is \p Usual, but \p OnFailure if a call has failed.
  virtual Value unlessFailed(const Value &Usual, const Value & /*OnFailure*/) {
    return Usual;
  }
  /// Called for a value that memory no longer tracks.
  virtual void dropped(const Value &) {}
  /// Called for each of two paths that go on as one, which keeps only the facts
  /// from \p Kept back.
  virtual void forgot(const PathFact * /*Newest*/, const PathFact * /*Kept*/) {}
};

class State {
public:
  explicit State(uint64_t Budget) : Budget(Budget) {}
  void setLattice(Lattice &New) { Values = &New; }

  // Steps.

  uint64_t steps() const { return Steps; }
  void spend(uint64_t Count) { Steps += Count; }
  /// Whether the budget ran out, which ends every path.
  bool isSpent() const { return Spent; }
  /// Takes a step, or ends the run if there is none left.
  bool tryStep() {
    if (++Steps <= Budget && !Objects.isFull())
      return true;
    Spent = true;
    Current.Active = 0;
    return false;
  }

  // Objects, which all paths share.

  ObjectId addObject(Object New) { return Objects.add(std::move(New)); }
  /// One that the active lanes have, until the stack is popped.
  ObjectId pushLocal(const clang::NamedDecl *Name, int64_t Bytes);
  /// An object for a run's own records, which forks and joins like any
  /// variable.
  ObjectId addZeroedRecord();
  size_t stackSize() const { return Objects.stackSize(); }
  void popTo(size_t StackSize) {
    Objects.popTo(StackSize);
    Current.Held.popTo(StackSize);
  }
  /// The serial number of the newest object.
  uint32_t objectsMade() const { return Objects.created(); }
  /// Null for an address that is in no live object.
  Object *object(ObjectId Id) { return Objects.find(Id); }
  /// The object that the first active lane points into, or null.
  Object *objectAt(const Value &Address) {
    return Objects.find(objectOf(Address.first(Current.Active)));
  }
  template <class Visitor> void forEachObject(Visitor Visit) {
    Objects.forEach(Visit);
  }

  // The current path.

  /// Begins afresh, with these lanes and nothing written.
  void start(LaneMask Lanes);
  /// The lanes that exist.
  LaneMask present() const { return Present; }
  LaneMask active() const { return Current.Active; }
  /// Returns those that were active.
  LaneMask setActive(LaneMask Lanes) {
    assert(!(Lanes & ~Present) && "only lanes that exist can run");
    return std::exchange(Current.Active, Lanes);
  }
  const Memory &memory() const { return Current.Held; }

  const PathDoubt &doubt() const { return Current.Doubted; }
  bool doubts(Doubt Which) const { return Current.Doubted.Reasons.has(Which); }
  void raise(Doubt Which) { Current.Doubted.Reasons.addIf(Which, true); }
  /// Returns whether it held.
  bool setDoubt(Doubt Which, bool Holds);
  /// The path goes against \p Contradicted, or against what is usual.
  void takeUnlikelyBranch(StandInSet Contradicted = 0);
  void setUnlikelyBranches(unsigned Count) {
    Current.Doubted.UnlikelyBranches = Count;
  }
  /// All that entered a function or loop with \p AtEntry are together again,
  /// which ends the doubts about who gets here.
  void reconverge(const PathDoubt &AtEntry);

  /// Newest first; null when there is none.
  const PathFact *facts() const { return Current.Facts.get(); }
  void addFact(SymbolId Symbol, int64_t Bits, bool Certain, OriginSet Origins);

  // Forks and joins, in Joins.cpp.

  Path fork() const { return Current; }
  /// Goes on with \p Other, and returns the path that was current.
  Path resume(Path Other) { return std::exchange(Current, std::move(Other)); }
  void join(Path Other);
  /// Joins the current path to \p Waiting, less its locals above \p StackSize.
  void wait(std::optional<WaitingPaths> &Waiting, size_t StackSize,
            bool Returns);

  // What objects hold, in Cells.cpp.

  const Contents &read(ObjectId Id) { return readIn(Current.Held, Id); }
  const Contents &readIn(const Memory &Held, ObjectId Id);
  Contents &write(ObjectId Id);
  /// What this path has put in the object is what every path starts with.
  void makeInitial(ObjectId Id);
  /// Null when the bytes are not tracked as one value of this kind.
  std::optional<Value> readCell(int64_t Address, ScalarType Type);
  void writeCell(int64_t Address, int64_t Size, Value New, LaneMask Lanes);
  void eraseCells(ObjectId Id, int64_t Offset, int64_t Size);
  void copyCells(int64_t To, int64_t From, int64_t Size, LaneMask Lanes);
  uint32_t newGeneration() { return ++Generations; }

  /// The lanes, the doubts, and a line for each cell that the path has written.
  void print(llvm::raw_ostream &OS);
  /// Prints that to standard error, as in a debugger.
  void dump();

private:
  /// Objects that \p From shares with \p Included are left as they are.
  void joinInto(Path &Into, Path From, const Path *Included);
  void joinContents(Path &Into, const Path &From, ObjectId Id);
  void joinFailure(Path &Into, const Path &Failing, ObjectId Id);

  Lattice *Values = nullptr;
  ObjectTable Objects;
  Path Current;
  LaneMask Present = 1;
  uint64_t Steps = 0, Budget;
  uint32_t Generations = 0;
  bool Spent = false;
};

/// Runs with other lanes active until its end.
class WithLanes {
public:
  WithLanes(State &Now, LaneMask Lanes)
      : Now(Now), Before(Now.setActive(Lanes)) {}
  ~WithLanes() { Now.setActive(Before); }

private:
  State &Now;
  LaneMask Before;
};

/// Raises a doubt, if \p Holds, until its end.
class WithDoubt {
public:
  WithDoubt(State &Now, Doubt Which, bool Holds)
      : Now(Now), Which(Which),
        Held(Now.setDoubt(Which, Now.doubts(Which) || Holds)) {}
  ~WithDoubt() { Now.setDoubt(Which, Held); }

private:
  State &Now;
  Doubt Which;
  bool Held;
};

} // namespace cudamem

#endif
