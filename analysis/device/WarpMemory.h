// A warp's loads and stores. Its own variables hold values. Of all other memory
// only the addresses matter, and those go to the observers.

#ifndef CUDAMEM_ANALYSIS_DEVICE_WARPMEMORY_H
#define CUDAMEM_ANALYSIS_DEVICE_WARPMEMORY_H

#include "analysis/device/AccessSources.h"
#include "analysis/device/Ordering.h"
#include "analysis/device/WarpValues.h"

namespace cudamem {

class WarpMemory final : public MemoryModel {
public:
  WarpMemory(Program &Source, const KernelInput &Input, State &Now,
             WarpValues &Values, DeviceObjects &Objects, const Sampling &Pace,
             Ordering &Order, const Observers<WarpObserver> &Events)
      : Source(Source), Types(Source.Types), Input(Input), Now(Now),
        Values(Values), Objects(Objects), Pace(Pace), Order(Order),
        Events(Events), Sources(Source, Input) {}
  /// Names the interpreter whose calls and forks lead to the accesses.
  void attach(const Interpreter &New) { Runner = &New; }

  void startWarp(const WarpPosition &Next) { Current.By = Next; }
  const WarpPosition &position() const { return Current.By; }

  /// As in `AccessEvent`.
  bool isSureToRun() const;
  /// How many accesses the observers have been told of.
  uint64_t requests() const { return Requests; }

  /// Tells the observers, unless the memory is the thread's own.
  void access(const Value &Address, const MemoryUse &Use);
  /// Tells them of bytes that no request moves, if they are surely used.
  void span(const Value &Address, const MemoryUse &Use);
  /// What a load from \p Address gives, which is no access.
  Value contentsAt(const Value &Address, clang::QualType Type,
                   const clang::Expr *Site);

  Value load(const Value &Address, clang::QualType Type,
             const clang::Expr *Site) override;
  void store(const Value &Address, clang::QualType Type, Value New,
             const clang::Expr *Site) override;
  void copy(const Value &To, const Value &From, clang::QualType Type,
            const clang::Expr *ToSite, const clang::Expr *FromSite) override;
  void forget(const Value &Address, int64_t Bytes) override;

private:
  /// Whether it lies in a table that the kernel is passed by value, which is
  /// too long to follow but the same in all lanes.
  bool isInPassedTable(const Object &O, const Value &Address, ScalarType Type);
  Value loadLocal(const Value &Address, ScalarType Type);
  void useLocal(Object &O, const Value &Address, const MemoryUse &Use);

  /// Why an access at \p Address may not be made just so.
  std::optional<Gap> doubtAbout(const Value &Address) const;
  /// Null when the lanes' addresses are unknown. It lasts until the next call.
  const Sample *sample(const Value &Address, unsigned Width);

  Program &Source;
  Layout &Types;
  const KernelInput &Input;
  State &Now;
  WarpValues &Values;
  DeviceObjects &Objects;
  const Sampling &Pace;
  Ordering &Order;
  const Observers<WarpObserver> &Events;
  const Interpreter *Runner = nullptr;
  AccessSources Sources;
  Sample Current;
  /// The latest load from a variable that nothing has stored to.
  const clang::Expr *UnsetLoad = nullptr;
  uint64_t Requests = 0;
};

} // namespace cudamem

#endif
