// The runtime's and the driver's calls that allocate, free, copy and set
// memory.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

/// What `cudaMallocPitch` rounds rows up to on current GPUs.
constexpr int64_t PitchAlignment = 512;

/// The driver's pointers are integers, which we keep as pointers all the same.
Value pointerArgument(HostThread &H, const Call &C, unsigned Index) {
  Value Pointer = C.Arguments[Index];
  Pointer.Kind = ValueKind::Pointer;
  return Pointer.Symbol && !H.objectAt(Pointer) ? H.externalPointer() : Pointer;
}

template <Storage Kind> std::optional<Value> allocate(HostThread &H, Call &C) {
  giveMemory(H, C, Kind, C.Arguments[1]);
  return H.success();
}

Value pitchFor(HostThread &H, const Value &RowBytes) {
  return H.symbolic((uint64_t(RowBytes.Bits) + PitchAlignment - 1) &
                        -PitchAlignment,
                    FromImprecision | FromPitch);
}

std::optional<Value> allocatePitched(HostThread &H, Call &C) {
  Value Pitch = pitchFor(H, C.Arguments[2]);
  giveBack(H, C, 1, Pitch, H.AST.getSizeType());
  giveMemory(H, C, Storage::Device,
             H.apply(Operator::Multiply, Pitch, C.Arguments[3], LongType));
  return H.success();
}

/// From an extent's width, height and depth to a pointer, pitch, width and
/// height, all of one word each.
std::optional<Value> allocateVolume(HostThread &H, Call &C) {
  QualType Word = H.AST.getSizeType();
  auto Extent = [&](unsigned Axis) {
    return H.load(H.advance(C.Arguments[1], Axis * LongType.Bytes), Word,
                  nullptr);
  };
  Value Pitch = pitchFor(H, Extent(0)), Bytes = Pitch;
  for (unsigned Axis : {1, 2})
    Bytes = H.apply(Operator::Multiply, Bytes, Extent(Axis), LongType);
  giveBack(
      H, C, 0,
      H.Cuda.allocate(Storage::Device, Bytes, C.Site, identifierOf(C.Callee)),
      H.AST.VoidPtrTy);
  for (auto [Index, Field] :
       llvm::enumerate(std::array{Pitch, Extent(0), Extent(1)}))
    H.store(H.advance(C.Arguments[0], (Index + 1) * LongType.Bytes), Word,
            Field, nullptr);
  return H.success();
}

template <Storage Kind> std::optional<Value> release(HostThread &H, Call &C) {
  H.Cuda.release(pointerArgument(H, C, 0), Kind, C.Site,
                 identifierOf(C.Callee));
  return H.success();
}

std::optional<Direction> statedKind(const Value &Kind) {
  constexpr Direction Kinds[] = {Direction::HostToHost, Direction::HostToDevice,
                                 Direction::DeviceToHost,
                                 Direction::DeviceToDevice};
  if (!Kind.isConstant() || uint64_t(Kind.Bits) >= std::size(Kinds))
    return std::nullopt;
  return Kinds[Kind.Bits];
}

/// Every asynchronous copy takes its stream last.
Value finish(HostThread &H, const Call &C, CopyRequest Request) {
  if (identifierOf(C.Callee).contains("Async"))
    Request.Stream = C.Arguments.back();
  if (Request.Rows && isSame(Request.Bytes, Request.ToPitch) &&
      isSame(Request.Bytes, Request.FromPitch))
    Request.Bytes =
        H.apply(Operator::Multiply, Request.Bytes,
                *std::exchange(Request.Rows, std::nullopt), LongType);
  for (auto [Argument, Source] : llvm::zip(C.Arguments, C.Sources)) {
    if (Argument.Kind == ValueKind::Pointer && isSame(Argument, Request.To))
      Request.ToSource = Source;
    else if (Argument.Kind == ValueKind::Pointer &&
             isSame(Argument, Request.From))
      Request.FromSource = Source;
  }
  H.Cuda.copy(Request);
  return H.success();
}

std::optional<Value> copy(HostThread &H, Call &C) {
  const auto &A = C.Arguments;
  return finish(H, C, {C.Site, A[0], A[1], A[2], statedKind(A[3])});
}

std::optional<Value> copyRows(HostThread &H, Call &C) {
  const auto &A = C.Arguments;
  return finish(H, C,
                {C.Site, A[0], A[2], A[4], statedKind(A[6]), std::nullopt, A[5],
                 A[1], A[3]});
}

template <unsigned Symbol>
std::optional<Value> copySymbol(HostThread &H, Call &C) {
  auto &A = C.Arguments;
  const Object *Variable = H.objectAt(A[Symbol]);
  // The overload for variables takes `&variable` too, as a temporary.
  const Expr *Given = Symbol < C.Sources.size() ? C.Sources[Symbol] : nullptr;
  if (const auto *Temporary = dyn_cast_or_null<MaterializeTemporaryExpr>(Given);
      Temporary && Temporary->getType()->isPointerType())
    if (Value Held = H.load(A[Symbol], Temporary->getType(), nullptr);
        H.soleObject(Held) && isAddressOfSymbol(Temporary->getSubExpr()))
      H.Cuda.notASymbol(Held, C.Site);
  // A symbol given by its name, as before CUDA 5, or by an address that we
  // lost.
  if (!Variable ||
      (!isOnDevice(Variable->Kind) && Variable->Kind != Storage::Managed))
    A[Symbol] = H.externalPointer();
  A[Symbol] = H.advance(A[Symbol], A[3], 1);
  return finish(H, C, {C.Site, A[0], A[1], A[2], statedKind(A[4])});
}

std::optional<Value> copyPeer(HostThread &H, Call &C) {
  const auto &A = C.Arguments;
  return finish(H, C, {C.Site, A[0], A[2], A[4], Direction::DeviceToDevice});
}

std::optional<Value> copyByDriver(HostThread &H, Call &C) {
  StringRef Name = identifierOf(C.Callee);
  std::optional<Direction> Way;
  if (Name.contains("HtoD"))
    Way = Direction::HostToDevice;
  else if (Name.contains("DtoH"))
    Way = Direction::DeviceToHost;
  else if (Name.contains("DtoD"))
    Way = Direction::DeviceToDevice;
  return finish(H, C,
                {C.Site, pointerArgument(H, C, 0), pointerArgument(H, C, 1),
                 C.Arguments[2], Way});
}

/// A vector is a matrix of one row, without that argument.
template <bool IsMatrix>
std::optional<Value> copyForBlas(HostThread &H, Call &C) {
  ArrayRef<Value> A = ArrayRef(C.Arguments).drop_front(IsMatrix);
  auto Bytes = [&](const Value &Count) {
    return H.apply(Operator::Multiply, Count, A[1], LongType);
  };
  bool IsUpload = identifierOf(C.Callee).contains("Set");
  return finish(H, C,
                {C.Site, A[4], A[2], IsMatrix ? Bytes(C.Arguments[0]) : A[1],
                 directionBetween(!IsUpload, IsUpload), std::nullopt, A[0],
                 Bytes(A[5]), Bytes(A[3])});
}

std::optional<Value> set(HostThread &H, Call &C) {
  StringRef Name = identifierOf(C.Callee);
  const auto &A = C.Arguments;
  CopyRequest Request{C.Site, pointerArgument(H, C, 0), Value::pointer(0),
                      A[2]};
  Request.IsSet = true;
  if (Name.contains("Async"))
    Request.Stream = A.back();
  if (Name.starts_with("cudaMemset2D")) {
    Request.ToPitch = A[1];
    Request.Bytes = A[3];
    Request.Rows = A[4];
  } else if (int64_t Bits = 0; Name.consume_front("cuMemsetD") &&
                               !Name.consumeInteger(10, Bits)) {
    Request.Bytes =
        H.apply(Operator::Multiply, A[2], Value::integer(Bits / 8), LongType);
  }
  H.Cuda.set(Request);
  return H.success();
}

std::optional<Value> sameAddress(HostThread &H, Call &C) {
  giveBack(H, C, 0, C.Arguments[1], H.AST.VoidPtrTy);
  return H.success();
}

const ModelRow<HostStep> Table[] = {
    {"cudaMalloc cuMemAlloc", 2, allocate<Storage::Device>},
    {"cudaMallocManaged cuMemAllocManaged", 2, allocate<Storage::Managed>},
    {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc", 2,
     allocate<Storage::Pinned>},
    {"cudaMallocPitch cuMemAllocPitch", 4, allocatePitched},
    {"cudaMalloc3D", 2, allocateVolume},

    {"cudaFree cudaFreeAsync cuMemFree cuMemFreeAsync", 1,
     release<Storage::Device>},
    {"cudaFreeHost cuMemFreeHost", 1, release<Storage::Pinned>},
    {"cudaMemcpy cudaMemcpyAsync", 4, copy},
    {"cudaMemcpy2D cudaMemcpy2DAsync", 7, copyRows},
    {"cudaMemcpyToSymbol cudaMemcpyToSymbolAsync", 5, copySymbol<0>},
    {"cudaMemcpyFromSymbol cudaMemcpyFromSymbolAsync", 5, copySymbol<1>},
    {"cudaMemcpyPeer cudaMemcpyPeerAsync", 5, copyPeer},
    {"cuMemcpy cuMemcpyAsync cuMemcpyHtoD cuMemcpyHtoDAsync cuMemcpyDtoH "
     "cuMemcpyDtoHAsync cuMemcpyDtoD cuMemcpyDtoDAsync",
     3, copyByDriver},
    {"cudaMemset cudaMemsetAsync cudaMemset2D cudaMemset2DAsync cuMemsetD8 "
     "cuMemsetD16 cuMemsetD32 cuMemsetD8Async cuMemsetD16Async "
     "cuMemsetD32Async",
     3, set},
    {"cudaGetSymbolAddress cudaHostGetDevicePointer cudaGetKernel "
     "cudaGetFuncBySymbol",
     2, sameAddress},
    {"cudaPointerGetAttributes", 2,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       H.Cuda.inspect(C.Arguments[1]);
       return std::nullopt;
     }},
    {"cublasSetMatrix cublasSetMatrixAsync cublasGetMatrix "
     "cublasGetMatrixAsync",
     7, copyForBlas<true>},
    {"cublasSetVector cublasSetVectorAsync cublasGetVector "
     "cublasGetVectorAsync",
     6, copyForBlas<false>},
    {"cudaHostRegister cuMemHostRegister", 1,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       H.Cuda.pin(C.Arguments[0]);
       return H.success();
     }},
    {"cudaMemPrefetchAsync cudaMemAdvise cudaStreamAttachMemAsync", 2,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       bool TakesStreamFirst = identifierOf(C.Callee).contains("Attach");
       H.Cuda.tune(pointerArgument(H, C, TakesStreamFirst));
       return H.success();
     }},
};

} // namespace

HostModel findCudaMemory(const LibraryName &F) {
  return F.Name.starts_with("cu") ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
