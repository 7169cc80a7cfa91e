// How much device memory a run takes and, if the user set a limit, how much is
// live after each allocation.

#include "analysis/host/observers/RunView.h"

using namespace clang;

namespace cudamem {

namespace {

class MemoryBudget final : public HostObserver {
public:
  explicit MemoryBudget(const RunView &Run) : H(Run.H), Buffers(Run.Buffers) {}

  void allocated(ObjectId Id, const Expr *Site) override {
    const Object &New = *H.Now.object(Id);
    if (H.hasFailed() || isOnHost(New.Kind) || !New.Bytes)
      return;
    H.Out.DeviceBytes += New.Bytes;
    H.Out.LargestBuffer = std::max<double>(H.Out.LargestBuffer, New.Bytes);
    if (!H.Out.Options.DeviceMemoryBudget || !isOnDevice(New.Kind))
      return;
    Allocation Made{H.Here.eventAt(Site), Buffers.describe(Id)};
    const Value &Device = Buffers.find(Id)->Owner.Number;
    for (const auto &[Other, From] : Buffers.all())
      if (const Object &O = *H.Now.object(Other);
          isOnDevice(O.Kind) && !O.Escaped &&
          isSame(From.Owner.Number, Device) &&
          H.Now.read(Other).Life == Liveness::Live)
        Made.LiveBytes += O.Bytes;
    H.Out.Allocations.push_back(std::move(Made));
  }

private:
  HostCore &H;
  const Allocations &Buffers;
};

} // namespace

std::unique_ptr<HostObserver> observeMemoryBudget(const RunView &Run) {
  return std::make_unique<MemoryBudget>(Run);
}

} // namespace cudamem
