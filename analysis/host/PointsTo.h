// What a pointer can reach, and which objects unseen code can.

#ifndef CUDAMEM_ANALYSIS_HOST_POINTSTO_H
#define CUDAMEM_ANALYSIS_HOST_POINTSTO_H

#include "analysis/host/HostEvents.h"

namespace cudamem {

/// How far one user has worked through the exposed objects. With it, the cost
/// of an unseen call depends only on what has changed since the last.
struct Sweep {
  Memory Seen;
  size_t Exposures = 0;
};

class PointsTo {
public:
  explicit PointsTo(State &Now)
      : Now(Now),
        External(Now.addObject({.Kind = Storage::External, .Ignored = true})) {}

  /// Stands for all memory that we do not track.
  ObjectId external() const { return External; }
  /// The object, when \p Address can be in no other and we track its bytes.
  ObjectId soleObject(const Value &Address) const;
  /// Adds the objects that \p Pointer may point into.
  void addTargets(const Value &Pointer, ObjectSet &Out) const;
  ObjectSet targetsOf(const Value &Pointer) const;
  /// Adds all that the objects lead to.
  void closeOver(ObjectSet &Set);
  /// Adds what \p Bytes at \p Address lead to, but not their own object.
  void addReachedFrom(int64_t Address, int64_t Bytes, ObjectSet &Out);
  /// An object for a pointer into any of \p Targets.
  ObjectId addAlias(const ObjectSet &Targets);
  /// Whoever can reach \p Holder can reach \p Target too.
  void link(ObjectId Holder, ObjectId Target) {
    Leads[Holder].push_back(Target);
  }

  /// Code that we cannot see may hold the address from now on.
  void escape(ObjectId Id);
  void escape(const Value &Pointer);
  /// A library or graph keeps the object's address, to use when it likes.
  void retain(ObjectId Id);

  /// Whether it has escaped, or such an object has led to it.
  bool isExposed(ObjectId Id);
  std::vector<ObjectId> exposed();
  /// Whether any of those is a buffer or a large variable that the run has
  /// made.
  bool exposesBuffers() {
    followPointers();
    return ExposesBuffers;
  }
  /// The exposed objects that are new or changed since \p Last.
  ObjectSet exposedSince(const Sweep &Last);
  Sweep upToDate() const { return {Now.memory(), Exposures.size()}; }

private:
  void addPointees(ObjectId Id, ObjectSet &Out) const;
  void expose(ObjectId Id);
  bool isMarked(ObjectId Id) const;
  /// Exposes what exposed objects have come to lead to.
  void followPointers();

  State &Now;
  ObjectId External;
  /// The targets of an alias, and the unwritten pointers of a caller's object.
  llvm::DenseMap<ObjectId, llvm::SmallVector<ObjectId, 2>> Leads;
  /// In order. The number of a local may have been used again since.
  std::vector<ObjectId> Exposures;
  Sweep Followed;
  bool ExposesBuffers = false;
};

} // namespace cudamem

#endif
