// How much shared memory each kernel has opted in to, on each device.

#ifndef CUDAMEM_ANALYSIS_HOST_OPTINS_H
#define CUDAMEM_ANALYSIS_HOST_OPTINS_H

#include "analysis/host/Devices.h"
#include "analysis/host/LaunchQueue.h"

namespace cudamem {

class OptIns {
public:
  OptIns(HostCore &H, Devices &Gpus, LaunchQueue &Queue)
      : H(H), Gpus(Gpus), Queue(Queue), Held(H) {}

  /// With \p Device it is made through the kernel's handle.
  void optIn(const Value &Kernel, const Value &Bytes, const clang::Expr *Site,
             const std::optional<Value> &Device);
  void reset(const Value &Device);

  /// What the function at \p Kernel surely has on the current device.
  std::optional<uint64_t> inForce(ObjectId Kernel);
  /// The figure of the device's that \p Bytes is, or null.
  QueriedSize queriedBy(const Value &Bytes) const;

private:
  struct Setting {
    Value Device;
    /// It then outlasts a reset of the device.
    bool IsThroughHandle;
    size_t Slot;
  };
  static constexpr ObjectId AnyKernel = 0;

  size_t slotFor(ObjectId Kernel, const Value &Device, bool IsThroughHandle);

  HostCore &H;
  Devices &Gpus;
  LaunchQueue &Queue;
  Ledger Held;
  size_t Slots = 0;
  std::map<ObjectId, std::vector<Setting>> Settings;
};

} // namespace cudamem

#endif
