// Where torch's `Device` and `TensorOptions` say that a tensor is. Both begin
// with a byte for the type of device and one for its number, which is all that
// we keep of them.

#ifndef CUDAMEM_ANALYSIS_LIBRARY_TORCHDEVICES_H
#define CUDAMEM_ANALYSIS_LIBRARY_TORCHDEVICES_H

#include "analysis/library/Models.h"

namespace cudamem {

struct TorchDevice {
  /// As in `c10::DeviceType`. Options need not name a device.
  enum Kind : int8_t { Unnamed = -1, Cpu, Cuda };

  /// Each is absent when unknown.
  std::optional<Kind> Type;
  std::optional<int64_t> Number;
};

/// The name of a class, or of what an `optional` holds.
llvm::StringRef torchClassOf(clang::QualType Type);
/// What the arguments from \p First on say, if that one can name a device.
TorchDevice deviceArgument(HostContext &H, const Call &C, unsigned First);

} // namespace cudamem

#endif
