// Memory pools: where each lies, who may use it, and allocations from it.

#include "analysis/facts/Budgets.h"
#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

/// The values of `cudaMemLocationTypeDevice` and
/// `cudaMemAllocationTypeManaged`.
constexpr int64_t OnDevice = 1, ManagedType = 2;

/// A field of the struct at \p Address, which parameter \p Index points to.
Value fieldValue(HostContext &H, const Call &C, unsigned Index,
                 const Value &Address, StringRef Name, int64_t Word = 0) {
  std::optional<Value> Field =
      fieldOf(H, Address, C.Callee->getParamDecl(Index)->getType(), Name);
  return Field ? H.load(H.advance(*Field, Word * IntType.Bytes), H.AST.IntTy,
                        nullptr)
               : H.symbolic(0, FromImprecision);
}

Value givePool(HostContext &H, Call &C, Storage Kind, const Value &Device) {
  Value Pool = H.Buffers.newPool(C.Site, Device, Kind);
  giveBack(H, C, 0, Pool, H.AST.VoidPtrTy);
  return H.success();
}

std::optional<Value> createPool(HostContext &H, Call &C) {
  auto Property = [&](StringRef Name, int64_t Word) {
    return fieldValue(H, C, 1, C.Arguments[1], Name, Word);
  };
  Value Type = Property("allocType", 0), Place = Property("location", 0);
  H.Peers.noteOwnPool();
  return givePool(H, C,
                  !Type.isConstant() || !Place.isConstant() ? Storage::Foreign
                  : Type.Bits == ManagedType                ? Storage::Managed
                  : Place.Bits == OnDevice                  ? Storage::Pool
                                                            : Storage::Pinned,
                  Property("location", 1));
}

std::optional<Value> setAccess(HostContext &H, Call &C) {
  const Value &Count = C.Arguments[2];
  bool IsListed =
      Count.isConstant() && Count.Bits <= budget::MaxPoolDescriptors;
  int64_t Bytes =
      H.Types.size(C.Callee->getParamDecl(1)->getType()->getPointeeType());
  for (int64_t Index = 0; Index < (IsListed ? Count.Bits : 1); ++Index) {
    Value At = H.advance(C.Arguments[1], Index * Bytes);
    Value Flags = fieldValue(H, C, 1, At, "flags");
    bool Revokes = IsListed && Flags.isConstant() && !Flags.Bits;
    H.Peers.grant(Grant::Pool,
                  IsListed ? fieldValue(H, C, 1, At, "location", 1)
                           : H.symbolic(0, FromImprecision),
                  H.Buffers.deviceOfHandle(C.Arguments[0]), !Revokes, C.Site);
  }
  return H.success();
}

/// The third argument is the stream, or the pool where there is one.
std::optional<Value> allocate(HostContext &H, Call &C) {
  const Value &From = C.Arguments[2];
  const Allocated *Pool = H.Buffers.find(objectOf(From.Bits));
  Storage Kind = C.Arguments.size() == 3 ? Storage::Pool
                 : Pool                  ? Pool->Gives
                                         : Storage::Foreign;
  H.Buffers.markAsPooled(
      giveMemory(H, C, Kind, C.Arguments[1], H.Buffers.deviceOfHandle(From)));
  return H.success();
}

const ModelRow<HostStep> Table[] = {
    {"cudaDeviceGetDefaultMemPool cudaDeviceGetMemPool", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       return givePool(H, C, Storage::Pool, C.Arguments[1]);
     }},
    {"cudaMemPoolCreate", 2, createPool},
    {"cudaMemPoolSetAccess", 3, setAccess},
    {"cudaMallocAsync cudaMallocFromPoolAsync cuMemAllocAsync", 3, allocate},
};

} // namespace

HostModel findCudaPools(const LibraryName &F) {
  return F.Namespace.empty() ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
