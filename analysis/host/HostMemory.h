// The host's loads, stores and copies, and those that unseen code may make.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTMEMORY_H
#define CUDAMEM_ANALYSIS_HOST_HOSTMEMORY_H

#include "analysis/host/EntryInputs.h"
#include "analysis/host/History.h"
#include "analysis/host/HostValues.h"
#include "analysis/host/Texts.h"
#include "analysis/host/Threads.h"

namespace cudamem {

class HostMemory final : public MemoryModel {
public:
  HostMemory(clang::ASTContext &AST, Layout &Types, State &Now, Unknowns &Names,
             Sight &Seen, PointsTo &Pointers, HostValues &Values,
             Threads &Others, History &Past, EntryInputs &Inputs,
             const Texts &Strings, const Observers<HostObserver> &Events)
      : AST(AST), Types(Types), Now(Now), Names(Names), Seen(Seen),
        Pointers(Pointers), Values(Values), Others(Others), Past(Past),
        Inputs(Inputs), Strings(Strings), Events(Events) {}

  Value load(const Value &Address, clang::QualType Type,
             const clang::Expr *Site) override;
  void store(const Value &Address, clang::QualType Type, Value New,
             const clang::Expr *Site) override;
  void copy(const Value &To, const Value &From, clang::QualType Type,
            const clang::Expr *ToSite, const clang::Expr *FromSite) override;
  void forget(const Value &Address, int64_t Bytes) override;
  /// Moves the values, and leaves the history to the caller.
  void copyValues(const Value &To, const Value &From, const Value &Bytes,
                  Side By);
  /// Sets every byte or element to one value.
  void fill(const Value &Address, const Value &Bytes, const clang::Expr *Site,
            Side By, bool IsZero);

  // Uses of which we know only the object, in HostEffects.cpp.

  void markRead(ObjectId Id, const Extent &Range = {});
  void markWritten(ObjectId Id, Side By);
  /// As `markWritten`, but integers stay as stand-ins, as they probably did not
  /// change.
  void markPerhapsWritten(ObjectId Id);
  void readEscaped();
  void writeEscaped(Side By);
  void readEverything();
  /// Threads that we do not see may have used all that has escaped.
  void meetOtherThreads();
  /// Whether another thread or the GPU may use the object at any time.
  bool isContended(ObjectId Id);
  /// The step at which it may last have been used, on any path.
  uint64_t lastUse(const Object &O) const;
  /// Observers are to hear when the bytes of this copy may be read.
  void watchReads(ObjectId Target, unsigned Copy);

  /// \p Element has an unknown index, but lies in \p Array. The rest of its
  /// object then survives a write to it.
  void confine(const Value &Element, const Extent &Array) {
    Confined.try_emplace(Element.Symbol, Array);
  }

private:
  std::optional<Extent> arrayAround(const Value &Address) const;
  /// \p Unknown, which nothing in sight has set, as an input if it can be one.
  Value asInput(Value Unknown, const Value &Address, clang::QualType Type,
                const clang::Expr *Site);
  Value loadUntracked(const Value &Address, clang::QualType Type,
                      const clang::Expr *Site);
  void recordWrite(ObjectId Id, const Extent &Range);
  void noteUse(ObjectId Id, bool IsWrite);
  void consumeCopies(ObjectId Id, const Extent &Range = {});
  void eraseAll(ObjectId Id);
  /// The exposed objects that the last such sweep has not dealt with.
  ObjectSet dueFor(const Sweep &Last);

  clang::ASTContext &AST;
  Layout &Types;
  State &Now;
  Unknowns &Names;
  Sight &Seen;
  PointsTo &Pointers;
  HostValues &Values;
  Threads &Others;
  History &Past;
  EntryInputs &Inputs;
  const Texts &Strings;
  const Observers<HostObserver> &Events;
  /// The memory of an unseen caller that copies have gone to.
  ObjectSet ForeignTargets;
  llvm::DenseMap<SymbolId, Extent> Confined;

  struct {
    Sweep Read;
    /// For each `Side`.
    std::array<Sweep, 3> Written;
    /// They hold only while the same threads run.
    std::pair<uint32_t, bool> Threads;
  } Sweeps;
  Memory AllRead;
  uint64_t ExposedUsedAt = 0, AllUsedAt = 0;
};

} // namespace cudamem

#endif
