// Buffers, streams and pools: who made them, on which device, and who freed
// them.

#ifndef CUDAMEM_ANALYSIS_HOST_ALLOCATIONS_H
#define CUDAMEM_ANALYSIS_HOST_ALLOCATIONS_H

#include "analysis/host/Devices.h"

namespace cudamem {

struct Allocated {
  const clang::Expr *Site = nullptr;
  std::string Allocator, Name;
  DeviceState Owner;
  Value Bytes;
  /// As in `Buffer`.
  int64_t Origin = 0;
  unsigned NamedAtDepth = 0;
  /// It is pinned by `cudaHostRegister`, and freed as before.
  bool IsRegistered = false;
  /// It is freed as device memory is, whatever kind it is.
  bool IsPooled = false;
  bool WasReset = false;
  /// As in `Buffer`.
  bool IsOfTemporary = false;
  const clang::Expr *FreedAt = nullptr;
  uint32_t FreedByThread = 0;
  /// As `PendingWork::capture` gave it.
  unsigned Capture = 0;
  /// What a pool gives.
  Storage Gives = Storage::Foreign;
};

class Allocations final : public HostObserver {
public:
  Allocations(HostCore &H, Devices &Gpus, PendingWork &Work)
      : H(H), Gpus(Gpus), Work(Work) {
    H.Events.add(*this);
  }

  Value allocate(Storage Kind, const Value &Bytes, const clang::Expr *Site,
                 llvm::StringRef Allocator, std::optional<Value> Device = {});
  /// `Heap`, unless the program has its own `operator new`.
  Storage storageOfNew() const;
  void markAsPooled(const Value &Pointer) {
    Origins[objectOf(Pointer.Bits)].IsPooled = true;
  }
  void markAsTemporary(const Value &Pointer) {
    Origins[objectOf(Pointer.Bits)].IsOfTemporary = true;
  }
  /// The buffer may have grown.
  void forgetSize(const Value &Pointer);
  void pin(const Value &Pointer);
  /// The program asks where this memory is, so it may handle each kind.
  void inspect(const Value &Pointer) {
    Inspected.insert(H.Pointers.soleObject(Pointer));
  }
  /// It is the buffer of a standard container that a caller has made.
  void knowAsPageable(const Value &Pointer) {
    if (const Object *O = H.Now.objectAt(Pointer);
        O && O->Kind == Storage::Foreign && !O->Volatile)
      OfContainers.insert(objectOf(Pointer.Bits));
  }
  /// The program moves this managed memory itself.
  void tune(const Value &Pointer);
  void release(const Value &Pointer, Storage Expected, const clang::Expr *Site,
               llvm::StringRef Callee);
  /// Memory from pools is not the context's, and outlasts it.
  void freeAllOn(const Value &Device, const clang::Expr *Site);

  Value newHandle(const clang::Expr *Site) {
    return newHandle({.Site = Site, .Owner = Gpus.state()});
  }
  Value newPool(const clang::Expr *Site, const Value &Device, Storage Gives) {
    return newHandle({.Site = Site, .Owner = {Device, {}}, .Gives = Gives});
  }
  Value deviceOfHandle(const Value &Handle);

  /// Null for what we did not see made.
  const Allocated *find(ObjectId Id) const {
    auto Made = Origins.find(Id);
    return Made == Origins.end() ? nullptr : &Made->second;
  }
  const std::map<ObjectId, Allocated> &all() const { return Origins; }
  Buffer describe(ObjectId Id) const;
  /// Where it was freed, if it surely was on this path.
  std::optional<Place> freedAt(const Value &Pointer) const;

private:
  /// Names the buffer.
  void pointerStored(const Value &Pointer, const clang::Expr *Target,
                     const clang::NamedDecl *Holder) override;
  Value newHandle(Allocated Made);

  HostCore &H;
  Devices &Gpus;
  PendingWork &Work;
  std::map<ObjectId, Allocated> Origins;
  llvm::DenseSet<ObjectId> Inspected, OfContainers;
};

} // namespace cudamem

#endif
