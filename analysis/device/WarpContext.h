// All that a model of the device's library may do.

#ifndef CUDAMEM_ANALYSIS_DEVICE_WARPCONTEXT_H
#define CUDAMEM_ANALYSIS_DEVICE_WARPCONTEXT_H

#include "analysis/device/WarpMemory.h"
#include "analysis/interpreter/Machine.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudamem {

class WarpContext : public Machine {
public:
  WarpContext(Program &Source, const KernelInput &Input, State &Now,
              Interpreter &Runner, WarpValues &Values, WarpMemory &Store,
              DeviceObjects &Objects, Ordering &Order, const Sampling &Pace)
      : Machine(Source.AST, Source.Types, Now, Runner, Values, Store),
        Input(Input), Values(Values), Store(Store), Objects(Objects),
        Order(Order), Pace(Pace) {}

  const Shape &blockShape() const { return Input.Launch.Block; }
  Value laneId() const {
    Value Lane = Value::ofLanes(std::identity());
    Lane.IsIndex = Lane.HasUnitTerm = Lane.IsRuntime = true;
    return Lane;
  }
  Value threadRank() const {
    Value Rank = laneId();
    Rank.fill(
        [&](unsigned Lane) { return Store.position().Warp * WarpSize + Lane; });
    return Rank;
  }

  // As in `DeviceObjects`.
  Value addressOfCoordinates(Coordinates Which) const {
    return Objects.addressOfCoordinates(Which);
  }
  Value coordinate(Coordinates Which, unsigned Axis) {
    return Objects.coordinate(Which, Axis);
  }
  Value toSharedWindow(const Value &Pointer) {
    return Objects.toSharedWindow(Pointer);
  }
  Value fromSharedWindow(const Value &Address) {
    return Objects.fromSharedWindow(Address);
  }

  // As in `WarpMemory` and `WarpValues`.
  void access(const Value &Address, const MemoryUse &Use) {
    Store.access(Address, Use);
  }
  void span(const Value &Address, const MemoryUse &Use) {
    Store.span(Address, Use);
  }
  Value contentsAt(const Value &Address, clang::QualType Type,
                   const clang::Expr *Site) {
    return Store.contentsAt(Address, Type, Site);
  }
  Value uniformUnknown(clang::QualType Type, const clang::Expr *Site) {
    return Values.uniformUnknown(Type, Site);
  }

  // As in `Ordering`.
  void barrier(const clang::Stmt *Site) {
    Order.barrier(waitAt(Site), Runner.frame(), Pace.Iteration);
  }
  /// The lanes in \p Mask wait for each other; without one, some lanes do.
  void meet(const clang::Stmt *Site, const Value *Mask = nullptr) {
    bool IsKnown = Mask && !(Mask->Unknown & Now.active()) &&
                   !Mask->isDoubtful() && !Mask->Doubts.has(Doubt::Guess);
    Order.emit(&WarpObserver::lanesMet,
               MeetingEvent{waitAt(Site), IsKnown ? Mask : nullptr});
  }
  void fence() { Order.emit(&WarpObserver::signalled); }
  void commitCopies() { Order.emit(&WarpObserver::committedCopies); }
  /// All but the latest \p Left groups.
  void waitForCopies(const Value &Left) {
    Order.emit(&WarpObserver::waitedForCopies,
               unsigned(Left.isConstant() ? Left.Bits : 0));
  }
  /// Runs \p Body, a collective with its storage at \p Address.
  void withScratch(const Value &Address, const clang::Expr *Site,
                   llvm::function_ref<void()> Body) {
    const Object *O = objectAt(Address);
    bool IsKnown = O && O->Kind == Storage::Shared && Address.isConstant() &&
                   Store.isSureToRun();
    ScratchEvent Use{Site, Runner.frame()->Function, Address.Bits};
    if (IsKnown)
      Order.emit(&WarpObserver::usingScratch, Use);
    Body();
    if (!IsKnown)
      return;
    Order.emit(&WarpObserver::usedScratch, Use);
    Order.emit(&WarpObserver::leftCollective,
               Order.nameBarrier(Site, Runner.frame(), Pace.Iteration));
  }
  /// Unseen code waits for no other warp, while the result lives.
  [[nodiscard]] llvm::SaveAndRestore<bool> withinWarp() {
    return {Order.IsWithinWarp, true};
  }
  /// Unseen code waits for no asynchronous copy, while the result lives.
  [[nodiscard]] llvm::SaveAndRestore<bool> startingCopies(bool Holds = true) {
    return {Order.OnlyStartsCopies, Holds};
  }
  void possibleBarrier() { Order.possibleBarrier(); }
  void signal() { Order.signal(); }

  /// Whether data that we cannot see decides which lanes are here.
  bool areLanesUnsure() const { return Now.doubts(Doubt::Data); }
  /// Only those of the active lanes run, while the result lives.
  [[nodiscard]] WithLanes onlyOn(LaneMask Lanes) {
    return {Now, Now.active() & Lanes};
  }
  /// Any of the lanes may sit out, while the result lives.
  [[nodiscard]] WithDoubt unsureOfLanes(bool Holds) {
    return {Now, Doubt::Data, Holds};
  }
  /// Ends the threads of \p Lanes. Unless it \p IsSure, any of them may go on.
  void exit(LaneMask Lanes, bool IsSure) {
    if (IsSure)
      Now.setActive(Now.active() & ~Lanes);
    else
      Now.raise(Doubt::Data);
  }

private:
  WaitEvent waitAt(const clang::Stmt *Site) const {
    return {Site, Runner.frame()->Function, Now.active(),
            Store.isSureToRun() && !Now.doubts(Doubt::Guess)};
  }
  const KernelInput &Input;
  WarpValues &Values;
  WarpMemory &Store;
  DeviceObjects &Objects;
  Ordering &Order;
  const Sampling &Pace;
};

using DeviceModel = std::function<Value(WarpContext &, Call &)>;

/// What stands in for library code on the device.
class DeviceLibrary {
public:
  virtual ~DeviceLibrary() = default;
  /// Null when \p Function has no model.
  virtual const DeviceModel *find(const clang::FunctionDecl *Function) = 0;
  virtual void runAssembly(WarpContext &W, const clang::GCCAsmStmt *S) = 0;
};

} // namespace cudamem

#endif
