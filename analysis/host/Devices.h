// The current device, and which device numbers surely differ.

#ifndef CUDAMEM_ANALYSIS_HOST_DEVICES_H
#define CUDAMEM_ANALYSIS_HOST_DEVICES_H

#include "analysis/host/Globals.h"

namespace cudamem {

struct DeviceState {
  Value Number;
  /// Tells which call selected it.
  Value Selection;
};

class Devices {
public:
  Devices(HostCore &H, const Globals &Variables)
      : H(H), Variables(Variables), Slots(H) {}

  Value current() { return Slots.get(NumberSlot); }
  DeviceState state() { return {current(), Slots.get(SelectionSlot)}; }
  void select(const Value &Device, const clang::Expr *Site,
              const clang::Expr *Argument);
  /// \p Device is what the code picks from \p List, which may be any container,
  /// at \p Index.
  void noteListed(const Value &Device, const clang::Expr *List, int64_t Index);
  void forgetCurrent() { switchTo(H.Values.symbolic(0, FromImprecision)); }
  /// The entry point starts on whichever device its caller has chosen.
  void inherit() { Inherited = current(); }
  /// The program asks, so it may compare the answer or select a device itself.
  Value ask() {
    Inherited.reset();
    return current();
  }
  bool isAsInherited() { return Inherited && isSame(*Inherited, current()); }
  void onNewThread(llvm::function_ref<void()> Body);

  DeviceChoice describe(const DeviceState &Device) const;
  /// Two elements of one list of devices, or two parameters, are there to
  /// differ.
  bool surelyDiffer(const Value &A, const Value &B) const;
  bool areListedApart(const Value &A, const Value &B) const;
  /// For a launch at \p Site into a stream of \p Owner. Even when we do not
  /// know one of the two devices, it cannot equal two different ones in turn.
  std::optional<DeviceClash> clashWithLast(const clang::Expr *Site,
                                           const DeviceState &Owner);

private:
  enum : uint8_t { NumberSlot, SelectionSlot };
  struct Selection {
    const clang::Expr *Site = nullptr, *Argument = nullptr;
  };

  void switchTo(const Value &Device);

  HostCore &H;
  const Globals &Variables;
  Ledger Slots;
  std::optional<Value> Inherited;
  std::vector<Selection> Selections{1};
  /// The current device and the stream's, at the last launch by a chain of
  /// calls.
  llvm::DenseMap<int64_t, std::pair<DeviceState, DeviceState>> Launched;
  /// The list as it is spelled, and the index.
  llvm::DenseMap<SymbolId, std::pair<llvm::StringRef, int64_t>> Listed;
};

} // namespace cudamem

#endif
