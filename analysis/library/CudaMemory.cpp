// The runtime's and the driver's calls that allocate, free, copy and set
// memory.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

/// The driver's pointers are integers, which we keep as pointers all the same.
Value pointerArgument(HostContext &H, const Call &C, unsigned Index) {
  Value Pointer = C.Arguments[Index];
  Pointer.Kind = ValueKind::Pointer;
  return Pointer.Symbol && !H.objectAt(Pointer) ? H.externalPointer() : Pointer;
}

template <Storage Kind> std::optional<Value> allocate(HostContext &H, Call &C) {
  giveMemory(H, C, Kind, C.Arguments[1]);
  return H.success();
}

Value pitchFor(HostContext &H, const Value &RowBytes) {
  int64_t Usual =
      (uint64_t(RowBytes.Bits) + PitchAlignment - 1) & -PitchAlignment;
  Value Alignment = H.machineProperty(&PitchAlignment, PitchAlignment, 0);
  if (Alignment.isConstant() && RowBytes.isConstant())
    return Value::integer(Usual);
  return H.derived(Usual, RowBytes, Alignment, FromPitch);
}

std::optional<Value> allocatePitched(HostContext &H, Call &C) {
  Value Pitch = pitchFor(H, C.Arguments[2]);
  giveBack(H, C, 1, Pitch, H.AST.getSizeType());
  giveMemory(H, C, Storage::Device,
             H.apply(Operator::Multiply, Pitch, C.Arguments[3], LongType));
  return H.success();
}

/// Word \p Index of a `cudaExtent`, `cudaPos` or `cudaPitchedPtr`.
Value wordOf(HostContext &H, const Value &Record, unsigned Index) {
  return H.load(H.advance(Record, Index * LongType.Bytes), H.AST.getSizeType(),
                nullptr);
}

/// From an extent's width, height and depth to a pointer, pitch, width and
/// height, all of one word each.
std::optional<Value> allocateVolume(HostContext &H, Call &C) {
  QualType Word = H.AST.getSizeType();
  auto Extent = [&](unsigned Axis) { return wordOf(H, C.Arguments[1], Axis); };
  Value Pitch = pitchFor(H, Extent(0)), Bytes = Pitch;
  for (unsigned Axis : {1, 2})
    Bytes = H.apply(Operator::Multiply, Bytes, Extent(Axis), LongType);
  giveBack(H, C, 0,
           H.Buffers.allocate(Storage::Device, Bytes, C.Site,
                              identifierOf(C.Callee)),
           H.AST.VoidPtrTy);
  for (auto [Index, Field] :
       llvm::enumerate(std::array{Pitch, Extent(0), Extent(1)}))
    H.store(H.advance(C.Arguments[0], (Index + 1) * LongType.Bytes), Word,
            Field, nullptr);
  return H.success();
}

template <Storage Kind> std::optional<Value> release(HostContext &H, Call &C) {
  H.Buffers.release(pointerArgument(H, C, 0), Kind, C.Site,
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

/// Adds what the function's declaration tells.
void describeCall(HostContext &H, const Call &C, CopyRequest &Request) {
  Request.IsCudaCall = true;
  // Every asynchronous copy takes its stream last.
  if (identifierOf(C.Callee->parameters()
                       .back()
                       ->getType()
                       ->getPointeeCXXRecordDecl()) == "CUstream_st")
    Request.Stream = C.Arguments.back();
  // The toolkit's headers rename its functions so for a default stream per
  // thread.
  H.Work.DefaultIsPerThread |=
      hasWord(identifierOf(C.Callee), {"ptds", "ptsz"});
}

Value finish(HostContext &H, const Call &C, CopyRequest Request) {
  describeCall(H, C, Request);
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
  H.Transfers.copy(Request);
  return H.success();
}

std::optional<Value> copy(HostContext &H, Call &C) {
  const auto &A = C.Arguments;
  return finish(H, C, {C.Site, A[0], A[1], A[2], statedKind(A[3])});
}

std::optional<Value> copyRows(HostContext &H, Call &C) {
  const auto &A = C.Arguments;
  CopyRequest Request{C.Site,       A[0], A[2], A[4], statedKind(A[6]),
                      std::nullopt, A[5], A[1], A[3]};
  Request.ChecksPitch = true;
  return finish(H, C, Request);
}

template <unsigned Symbol>
std::optional<Value> copySymbol(HostContext &H, Call &C) {
  auto &A = C.Arguments;
  const Object *Variable = H.objectAt(A[Symbol]);
  // The overload for variables takes `&variable` too, as a temporary.
  const Expr *Given = Symbol < C.Sources.size() ? C.Sources[Symbol] : nullptr;
  if (const auto *Temporary = dyn_cast_or_null<MaterializeTemporaryExpr>(Given);
      Temporary && Temporary->getType()->isPointerType())
    if (Value Held = H.load(A[Symbol], Temporary->getType(), nullptr);
        H.soleObject(Held) && isAddressOfSymbol(Temporary->getSubExpr()))
      H.emit(&HostObserver::givenAsSymbol, Held, C.Site);
  // A symbol given by its name, as before CUDA 5, or by an address that we
  // lost.
  if (!Variable ||
      (!isOnDevice(Variable->Kind) && Variable->Kind != Storage::Managed))
    A[Symbol] = H.externalPointer();
  A[Symbol] = H.advance(A[Symbol], A[3], 1);
  CopyRequest Request{C.Site, A[0], A[1], A[2], statedKind(A[4])};
  Request.TakesSymbol = true;
  return finish(H, C, Request);
}

std::optional<Value> copyPeer(HostContext &H, Call &C) {
  const auto &A = C.Arguments;
  return finish(H, C, {C.Site, A[0], A[2], A[4], Direction::DeviceToDevice});
}

/// With no \p Stated the pointers decide.
template <Direction... Stated>
std::optional<Value> copyByDriver(HostContext &H, Call &C) {
  return finish(H, C,
                {C.Site,
                 pointerArgument(H, C, 0),
                 pointerArgument(H, C, 1),
                 C.Arguments[2],
                 {Stated...}});
}

/// A vector is a matrix of one row, without that argument.
template <bool IsMatrix, bool IsUpload>
std::optional<Value> copyForBlas(HostContext &H, Call &C) {
  ArrayRef<Value> A = ArrayRef(C.Arguments).drop_front(IsMatrix);
  auto Bytes = [&](const Value &Count) {
    return H.apply(Operator::Multiply, Count, A[1], LongType);
  };
  return finish(H, C,
                {C.Site, A[4], A[2], IsMatrix ? Bytes(C.Arguments[0]) : A[1],
                 directionBetween(!IsUpload, IsUpload), std::nullopt, A[0],
                 Bytes(A[5]), Bytes(A[3])});
}

template <int64_t ElementBytes>
std::optional<Value> set(HostContext &H, Call &C) {
  CopyRequest Request{C.Site, pointerArgument(H, C, 0), Value::pointer(0),
                      H.apply(Operator::Multiply, C.Arguments[2],
                              Value::integer(ElementBytes), LongType)};
  Request.IsSet = true;
  describeCall(H, C, Request);
  H.Transfers.set(Request);
  return H.success();
}

Value setRows(HostContext &H, const Call &C, const Value &To,
              const Value &Pitch, const Value &Width, const Value &Rows) {
  CopyRequest Request{.Site = C.Site,
                      .To = To,
                      .From = Value::pointer(0),
                      .Bytes = Width,
                      .Rows = Rows,
                      .ToPitch = Pitch,
                      .IsSet = true,
                      .ChecksPitch = true};
  describeCall(H, C, Request);
  H.Transfers.set(Request);
  return H.success();
}

/// The rows of all slices, if they follow each other in \p Pitched.
std::optional<Value> rowsIn(HostContext &H, const Value &Pitched,
                            const Value &Extent) {
  Value Height = wordOf(H, Extent, 1), Depth = wordOf(H, Extent, 2);
  if (!isSame(wordOf(H, Pitched, 3), Height) &&
      !isSame(Depth, Value::integer(1)))
    return std::nullopt;
  return H.apply(Operator::Multiply, Height, Depth, LongType);
}

std::optional<Value> setVolume(HostContext &H, Call &C) {
  const Value &Pitched = C.Arguments[0], &Extent = C.Arguments[2];
  std::optional<Value> Rows = rowsIn(H, Pitched, Extent);
  if (!Rows)
    return std::nullopt;
  return setRows(H, C, H.load(Pitched, H.AST.VoidPtrTy, nullptr),
                 wordOf(H, Pitched, 1), wordOf(H, Extent, 0), *Rows);
}

/// Arrays, positions and parts of slices are left unmodelled.
std::optional<Value> copyVolume(HostContext &H, Call &C) {
  // Each end is an array, a position and a pitched pointer.
  constexpr unsigned PitchedWord = 4, EndWords = 8, KindWord = 2 * EndWords + 3;
  auto At = [&](unsigned Word) {
    return H.advance(C.Arguments[0], Word * LongType.Bytes);
  };
  for (unsigned End : {0U, EndWords})
    for (unsigned Word = 0; Word < PitchedWord; ++Word)
      if (Value Held =
              H.load(At(End + Word),
                     Word ? H.AST.getSizeType() : H.AST.VoidPtrTy, nullptr);
          !Held.isConstant() || Held.Bits)
        return std::nullopt;
  Value From = At(PitchedWord), To = At(EndWords + PitchedWord),
        Extent = At(2 * EndWords);
  std::optional<Value> Rows = rowsIn(H, From, Extent);
  if (!Rows || !rowsIn(H, To, Extent))
    return std::nullopt;
  CopyRequest Request{C.Site,
                      H.load(To, H.AST.VoidPtrTy, nullptr),
                      H.load(From, H.AST.VoidPtrTy, nullptr),
                      wordOf(H, Extent, 0),
                      statedKind(H.load(At(KindWord), H.AST.IntTy, nullptr)),
                      std::nullopt,
                      Rows,
                      wordOf(H, To, 1),
                      wordOf(H, From, 1)};
  Request.ChecksPitch = true;
  return finish(H, C, Request);
}

template <unsigned Pointer>
std::optional<Value> advise(HostContext &H, Call &C) {
  H.Buffers.tune(pointerArgument(H, C, Pointer));
  return H.success();
}

std::optional<Value> sameAddress(HostContext &H, Call &C) {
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
    {"cuMemcpy cuMemcpyAsync", 3, copyByDriver<>},
    {"cuMemcpyHtoD cuMemcpyHtoDAsync", 3,
     copyByDriver<Direction::HostToDevice>},
    {"cuMemcpyDtoH cuMemcpyDtoHAsync", 3,
     copyByDriver<Direction::DeviceToHost>},
    {"cuMemcpyDtoD cuMemcpyDtoDAsync", 3,
     copyByDriver<Direction::DeviceToDevice>},
    {"cudaMemset cudaMemsetAsync cuMemsetD8 cuMemsetD8Async", 3, set<1>},
    {"cuMemsetD16 cuMemsetD16Async", 3, set<2>},
    {"cuMemsetD32 cuMemsetD32Async", 3, set<4>},
    {"cudaMemset2D cudaMemset2DAsync", 5,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       const auto &A = C.Arguments;
       return setRows(H, C, A[0], A[1], A[3], A[4]);
     }},
    {"cudaMemset3D cudaMemset3DAsync", 3, setVolume},
    {"cudaMemcpy3D cudaMemcpy3DAsync", 1, copyVolume},
    {"cudaGetSymbolAddress cudaHostGetDevicePointer cudaGetKernel "
     "cudaGetFuncBySymbol",
     2, sameAddress},
    {"cudaPointerGetAttributes", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.Buffers.inspect(C.Arguments[1]);
       return std::nullopt;
     }},
    {"cublasSetMatrix cublasSetMatrixAsync", 7, copyForBlas<true, true>},
    {"cublasGetMatrix cublasGetMatrixAsync", 7, copyForBlas<true, false>},
    {"cublasSetVector cublasSetVectorAsync", 6, copyForBlas<false, true>},
    {"cublasGetVector cublasGetVectorAsync", 6, copyForBlas<false, false>},
    {"cudaHostRegister cuMemHostRegister", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.Buffers.pin(C.Arguments[0]);
       return H.success();
     }},
    {"cudaMemPrefetchAsync cudaMemAdvise", 2, advise<0>},
    {"cudaStreamAttachMemAsync", 2, advise<1>},
};

} // namespace

HostModel findCudaMemory(const LibraryName &F) {
  return F.Name.starts_with("cu") ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
