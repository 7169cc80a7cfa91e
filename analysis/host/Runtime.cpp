#include "analysis/host/Runtime.h"

using namespace clang;

namespace cudamem {

void Runtime::loseSight() {
  if (!H.hasFailed())
    H.Seen.lose();
  Gpus.forgetCurrent();
}

void Runtime::resetDevice(const Expr *Site) {
  H.Events.emit(&HostObserver::deviceWasReset);
  Value Device = Gpus.current();
  Peers.reset(Device, Site);
  SharedLimits.reset(Device);
  for (ObjectId Id : llvm::make_first_range(Buffers.all()))
    if (isOnDevice(H.Now.object(Id)->Kind))
      H.Store.markWritten(Id, Side::Device);
  H.Store.writeEscaped(Side::Device);
  Work.waitForDevice();
  Buffers.freeAllOn(Device, Site);
}

} // namespace cudamem
