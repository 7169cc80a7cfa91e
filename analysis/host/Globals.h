// Variables with static or thread storage, each made when it is first used.

#ifndef CUDAMEM_ANALYSIS_HOST_GLOBALS_H
#define CUDAMEM_ANALYSIS_HOST_GLOBALS_H

#include "analysis/host/PendingWork.h"

namespace cudamem {

class Globals {
public:
  Globals(HostCore &H, PendingWork &Work) : H(H), Work(Work) {}

  /// \p Runner gives it its initial value, if it is new.
  Value addressOfVariable(const clang::VarDecl *Variable, Interpreter &Runner);
  /// The address of a flag that tells whether a local static has been
  /// initialised.
  Value addressOfGuard(const clang::VarDecl *Variable);
  /// The `__device__`, `__constant__` and `__managed__` variables met so far.
  llvm::ArrayRef<ObjectId> onDevice() const { return DeviceVariables; }

private:
  /// With the thread, for a variable of which each has its own.
  using Instance = std::pair<const clang::VarDecl *, uint32_t>;
  Instance instanceOf(const clang::VarDecl *Variable) const {
    return {Variable, Variable->getTLSKind() ? H.Others.running() : 0};
  }

  HostCore &H;
  PendingWork &Work;
  llvm::DenseMap<Instance, ObjectId> Made, Guards;
  std::vector<ObjectId> DeviceVariables;
};

} // namespace cudamem

#endif
