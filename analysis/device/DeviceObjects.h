// The objects that a kernel finds when it starts: buffers, global and shared
// variables, and its coordinates.

#ifndef CUDAMEM_ANALYSIS_DEVICE_DEVICEOBJECTS_H
#define CUDAMEM_ANALYSIS_DEVICE_DEVICEOBJECTS_H

#include "analysis/device/KernelInput.h"
#include "analysis/device/WarpEvents.h"
#include "analysis/sites/Program.h"

namespace cudamem {

/// `threadIdx`, `blockIdx`, `blockDim` and `gridDim`.
enum Coordinates : uint8_t { ThreadIndex, BlockIndex, BlockSize, GridSize };

class DeviceObjects {
public:
  DeviceObjects(Program &Source, const KernelInput &Input, State &Now);
  /// Names the interpreter that gives constants their values.
  void attach(Interpreter &New) { Runner = &New; }

  int64_t addressOfBuffer(unsigned Index) const {
    return addressOf(FirstBuffer + Index);
  }
  /// An index into the launch's buffers.
  std::optional<unsigned> bufferOf(ObjectId Id) const;
  /// Where pointers of unknown origin lead.
  ObjectId anywhere() const { return Anywhere; }
  /// The same object each time for one \p Site and \p Offset.
  Value loadedPointer(const clang::Expr *Site, int64_t Offset);
  Value addressOfGlobal(const clang::VarDecl *Variable);
  /// The values of a small constant, in an object of their own; or null.
  Value tableOf(const clang::VarDecl *Variable);
  /// Absent when the source does not show it.
  std::optional<int64_t> sizeOf(ObjectId Id) const;
  const clang::NamedDecl *declarationOf(ObjectId Id) const {
    return Now.object(Id)->Declaration;
  }

  /// Makes a local of the running warp's, with a value for each axis.
  void setCoordinates(Coordinates Which,
                      llvm::function_ref<Value(unsigned)> Of);
  Value addressOfCoordinates(Coordinates Which) const {
    return Builtins[Which];
  }
  Value coordinate(Coordinates Which, unsigned Axis);

  /// PTX's 32-bit addresses of shared memory.
  Value toSharedWindow(Value Pointer);
  Value fromSharedWindow(Value Address);

  /// What a GPU needs to make the request again.
  AccessWitness witnessOf(const AccessSource &From, const Sample &Made) const;

private:
  Program &Source;
  const KernelInput &Input;
  State &Now;
  Interpreter *Runner = nullptr;
  std::array<Value, 4> Builtins;
  ObjectId Anywhere = 0, FirstBuffer = 0, DynamicShared = 0;
  llvm::DenseMap<const clang::VarDecl *, ObjectId> Globals;
  llvm::DenseMap<const clang::VarDecl *, Value> Tables;
  llvm::DenseMap<std::pair<const clang::Expr *, int64_t>, ObjectId>
      LoadedPointers;
  llvm::SmallVector<ObjectId> WindowObjects;
};

} // namespace cudamem

#endif
