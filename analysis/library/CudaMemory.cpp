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

Value give(HostThread &H, Call &C, Storage Kind, const Value &Bytes,
           std::optional<Value> Device = {}) {
  Value Pointer = H.Cuda.allocate(Kind, Bytes, C.Site, identifierOf(C.Callee),
                                  std::move(Device));
  QualType Held = C.Callee->getParamDecl(0)->getType()->getPointeeType();
  giveBack(H, C, 0, H.cast(Pointer, H.AST.VoidPtrTy, Held), Held);
  return success();
}

template <Storage Kind> std::optional<Value> allocate(HostThread &H, Call &C) {
  return give(H, C, Kind, C.Arguments[1]);
}

Value pitchFor(HostThread &H, const Value &RowBytes) {
  return H.symbolic((uint64_t(RowBytes.Bits) + PitchAlignment - 1) &
                        -PitchAlignment,
                    FromImprecision | FromPitch);
}

std::optional<Value> allocatePitched(HostThread &H, Call &C) {
  Value Pitch = pitchFor(H, C.Arguments[2]);
  giveBack(H, C, 1, Pitch, H.AST.getSizeType());
  return give(H, C, Storage::Device,
              H.apply(Operator::Multiply, Pitch, C.Arguments[3], LongType));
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
  return success();
}

/// The third argument is the stream, or the pool where there is one.
std::optional<Value> allocateFromPool(HostThread &H, Call &C) {
  return give(H, C, Storage::Pool, C.Arguments[1],
              H.Cuda.deviceOfHandle(C.Arguments[2]));
}

template <Storage Kind> std::optional<Value> release(HostThread &H, Call &C) {
  H.Cuda.release(pointerArgument(H, C, 0), Kind, C.Site,
                 identifierOf(C.Callee));
  return success();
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
  return success();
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
  bool IsOfBytes = identifierOf(C.Callee).starts_with("cuda") &&
                   !identifierOf(C.Callee).contains("2D");
  Value Pointer = pointerArgument(H, C, 0);
  Value Bytes = IsOfBytes ? C.Arguments[2] : H.symbolic(TypicalSize);
  H.Cuda.checkCopy({C.Site, Pointer, {}, Bytes}, Pointer, false);
  H.Cuda.overwrite(H.soleObject(Pointer), Extent::of(Pointer, Bytes), C.Site);
  H.fill(Pointer, Bytes, C.Site, Side::Device, false);
  return success();
}

std::optional<Value> sameAddress(HostThread &H, Call &C) {
  giveBack(H, C, 0, C.Arguments[1], H.AST.VoidPtrTy);
  return success();
}

template <bool Begins> std::optional<Value> capture(HostThread &H, Call &C) {
  H.Cuda.IsCapturing = Begins;
  return H.callUnseen(C);
}

const ModelRow<HostStep> Table[] = {
    {"cudaMalloc cuMemAlloc", 2, allocate<Storage::Device>},
    {"cudaMallocManaged cuMemAllocManaged", 2, allocate<Storage::Managed>},
    {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc", 2,
     allocate<Storage::Pinned>},
    {"cudaMallocPitch cuMemAllocPitch", 4, allocatePitched},
    {"cudaMalloc3D", 2, allocateVolume},
    {"cudaMallocAsync cudaMallocFromPoolAsync cuMemAllocAsync", 3,
     allocateFromPool},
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
     "cuMemsetD16 cuMemsetD32 cuMemsetD8Async cuMemsetD32Async",
     3, set},
    {"cudaGetSymbolAddress cudaHostGetDevicePointer", 2, sameAddress},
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
       return success();
     }},
    {"cudaMemPrefetchAsync cudaMemAdvise cudaStreamAttachMemAsync", 2,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       bool TakesStreamFirst = identifierOf(C.Callee).contains("Attach");
       H.Cuda.tune(pointerArgument(H, C, TakesStreamFirst));
       return success();
     }},
    {"cudaStreamBeginCapture cudaStreamBeginCaptureToGraph", 1, capture<true>},
    {"cudaStreamEndCapture", 1, capture<false>},
    // These reach memory through handles and integers, which we do not follow.
    {"cudaGraphLaunch cuGraphLaunch cuLaunchKernel cuLaunchKernelEx "
     "cuLaunchCooperativeKernel cuMemcpy2D cuMemcpy2DAsync cuMemcpy3D "
     "cuMemcpy3DAsync cuMemcpyPeer cuMemcpyPeerAsync cuMemsetD2D8 "
     "cuMemsetD2D32 "
     "cuStreamWriteValue32 cuStreamWriteValue64",
     0,
     [](HostThread &H, Call &C) -> std::optional<Value> {
       H.callOwnCode(C);
       return success();
     }},
};

} // namespace

HostModel findCudaMemory(const LibraryName &F) {
  return F.Name.starts_with("cu") ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
