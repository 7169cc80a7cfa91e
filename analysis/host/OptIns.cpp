#include "analysis/host/OptIns.h"

#include "analysis/syntax/Fallbacks.h"
#include "analysis/syntax/OnceOnly.h"

using namespace clang;

namespace cudamem {

static bool isMadeOnlyOnce(HostCore &H, const Expr *Site) {
  for (const Frame *In = H.Here.frame(); In && Site;
       Site = In->CallSite, In = In->Caller)
    if (runsOnlyOnce(H.Source.Code.outlineOf(In->Function), Site))
      return true;
  return false;
}

size_t OptIns::slotFor(ObjectId Kernel, const Value &Device,
                       bool IsThroughHandle) {
  for (const Setting &S : Settings[Kernel])
    if (S.IsThroughHandle == IsThroughHandle && isSame(S.Device, Device))
      return S.Slot;
  Settings[Kernel].push_back({Device, IsThroughHandle, Slots});
  return Slots++;
}

void OptIns::optIn(const Value &Kernel, const Value &Bytes, const Expr *Site,
                   const std::optional<Value> &Device) {
  H.Here.noteEvent();
  ObjectSet Targets = H.Pointers.targetsOf(Kernel);
  for (ObjectId Id : Targets) {
    Value Target = Value::pointer(addressOf(Id));
    const FunctionDecl *Function = functionAt(H.Now, Target);
    bool IsCertain = Function && Targets.size() == 1;
    Held.set(slotFor(Function ? Id : AnyKernel, Device.value_or(Gpus.current()),
                     Device.has_value()),
             IsCertain ? Bytes : H.Values.symbolic(0));
    OptIn Made{H.Here.eventAt(Site), Queue.indexOf(Function)};
    // After a test against the device's maximum, any size may fit.
    if (Bytes.isConstant() && Bytes.Bits >= 0 &&
        !Unknowns::mentions(H.Now, FromBlockMaximum))
      Made.Bytes = Bytes.Bits;
    Made.Queried = queriedBy(Bytes);
    Made.IsOnlyOnce =
        !Device && H.Here.loops().empty() && isMadeOnlyOnce(H, Site);
    Made.IsGuarded |=
        Bytes.Bits > int64_t(DefaultSharedLimit) &&
        expectsFailure(H.Source.Code.outlineOf(H.Here.frame()->Function), Site);
    if (Made.Kernel || !Function)
      H.Out.OptIns.push_back(std::move(Made));
  }
}

void OptIns::reset(const Value &Device) {
  for (const std::vector<Setting> &OfKernel : llvm::make_second_range(Settings))
    for (const Setting &S : OfKernel)
      if (!S.IsThroughHandle && isSame(S.Device, Device)) {
        H.Here.noteEvent();
        Held.set(S.Slot, Value::integer(0));
      }
}

std::optional<uint64_t> OptIns::inForce(ObjectId Kernel) {
  Value Device = Gpus.current();
  uint64_t Most = 0;
  for (const Setting &S :
       llvm::concat<Setting>(Settings[Kernel], Settings[AnyKernel])) {
    if (Gpus.surelyDiffer(S.Device, Device))
      continue;
    Value Bytes = Held.get(S.Slot);
    if (!Bytes.isConstant() || (Bytes.Bits && !isSame(S.Device, Device)))
      return std::nullopt;
    Most = std::max<uint64_t>(Most, Bytes.Bits);
  }
  return Most;
}

QueriedSize OptIns::queriedBy(const Value &Bytes) const {
  const Symbol &Size = H.Names[Bytes.Symbol];
  if (!Size.Op && Size.Origins == (FromDeviceQuery | FromBlockMaximum))
    return &Target::sharedPerBlock;
  if (!Size.Op && Size.Origins == (FromDeviceQuery | FromMultiprocessorTotal))
    return &Target::sharedPerMultiprocessor;
  return nullptr;
}

} // namespace cudamem
