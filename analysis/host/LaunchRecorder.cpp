#include "analysis/host/LaunchRecorder.h"

#include "analysis/facts/Shapes.h"
#include "analysis/host/OptInPoint.h"
#include "analysis/syntax/Fallbacks.h"
#include "analysis/syntax/Lookup.h"

using namespace clang;

namespace cudamem {

namespace {

/// For a block whose sides are one unknown.
constexpr unsigned UsualSquareSide = 16, UsualCubeSide = 8;

bool capturesThis(const FieldDecl *Field) {
  const LambdaCapture *Capture = captureIn(Field);
  return Capture && Capture->getCaptureKind() == LCK_This;
}

class LaunchRecorder {
public:
  LaunchRecorder(Runtime &Cuda, const LaunchRequest &Request, ObjectId Function)
      : Cuda(Cuda), H(Cuda.H), Request(Request), Function(Function),
        Kernel(functionAt(H.Now, Value::pointer(addressOf(Function)))) {
    if (Kernel && Kernel->getDefinition())
      Kernel = Kernel->getDefinition();
  }

  void record();
  RecordedLaunch result() {
    return {Kernel, Recorded, std::move(BufferObjects), std::move(Pointers),
            Grid,   Block,    std::move(ByParameter)};
  }

private:
  std::array<Value, 3> readShape(const Value &Address);
  void readShapes(const cudamem::Kernel *Described);
  std::pair<Value, QualType> argument(unsigned Index);
  void readArguments();
  unsigned bufferFor(const Value &Pointer, unsigned Parameter,
                     std::optional<unsigned> Within);
  void readStream(const DeviceState &Device);
  void readLinks();
  void readConstants();
  void describeSharedMemory();
  /// Whether the file's own code has a part in it. Other launches are left to
  /// the runs of their own files.
  bool concernsOwnFile() const;
  std::optional<Growth> growth(uint64_t StaticBytes);

  Runtime &Cuda;
  HostCore &H;
  const LaunchRequest &Request;
  ObjectId Function;
  /// Null when we do not know it.
  const FunctionDecl *Kernel;
  Launch Made;
  /// The index that `Made` got among the facts.
  std::optional<unsigned> Recorded;
  KernelInput Input;
  std::array<Value, 3> Grid, Block;
  std::vector<Value> Scalars, ByParameter;
  SymbolSet GridLeaves, BlockLeaves;
  std::array<SymbolSet, 3> GridSources;
  std::vector<ObjectId> BufferObjects;
  std::vector<PassedPointer> Pointers;
};

std::array<Value, 3> LaunchRecorder::readShape(const Value &Address) {
  std::array<Value, 3> Axes;
  for (auto [Axis, Size] : llvm::enumerate(Axes))
    Size = H.Store.load(H.Values.advance(Address, Axis * UnsignedType.Bytes),
                        H.Source.AST.UnsignedIntTy, nullptr);
  return Axes;
}

void LaunchRecorder::readShapes(const cudamem::Kernel *Described) {
  LaunchWitness &Shapes = Input.Launch;
  Grid = readShape(Request.Grid);
  Block = readShape(Request.Block);
  for (unsigned Axis = 0; Described && Axis < 3; ++Axis) {
    if (Described->FixedBlock)
      Block[Axis] = Value::integer((*Described->FixedBlock)[Axis]);
    if (Described->CountsClusters)
      Grid[Axis] = H.Values.apply(Operator::Multiply, Grid[Axis],
                                  Value::integer((*Described->Cluster)[Axis]),
                                  UnsignedType);
  }
  for (auto [Axis, Size] : llvm::enumerate(Grid)) {
    Shapes.Grid[Axis] = Size.Bits;
    Made.Grid[Axis] = Size.isConstant() ? Size.Bits : 0;
    Made.HasEmptyGrid |= Size.isConstant() && !Size.Bits;
    if (Size.isConstant())
      continue;
    Input.AssumedGridAxes |= 1U << Axis;
    GridLeaves.insert_range(H.Names.leaves(Size.Symbol));
    GridSources[Axis] = H.Names.ancestors(Size.Symbol);
    Shapes.Grid[Axis] =
        std::clamp<int64_t>(Size.Bits, 0, budget::MaxAssumedGrid);
  }
  for (auto [Axis, Size] : llvm::enumerate(Block)) {
    Shapes.Block[Axis] = Size.Bits;
    if (Size.isConstant())
      continue;
    Input.AssumedBlockAxes |= 1U << Axis;
    BlockLeaves.insert_range(H.Names.leaves(Size.Symbol));
    // A bare stand-in says nothing about a block.
    if (Size.Bits >= TypicalSize)
      Shapes.Block[Axis] = 0;
  }
  if (!Shapes.Block[0] && Block[0].Symbol && isSame(Block[0], Block[1]))
    Shapes.Block[0] = Shapes.Block[1] =
        isSame(Block[0], Block[2]) ? UsualCubeSide : UsualSquareSide;
  if (!Input.AssumedBlockAxes)
    Made.Block = Shapes.Block;
}

std::pair<Value, QualType> LaunchRecorder::argument(unsigned Index) {
  QualType Type = Kernel->getParamDecl(Index)->getType();
  if (Request.ArgumentArray)
    return {H.Store.load(H.Values.advance(*Request.ArgumentArray,
                                          Index * PointerType.Bytes),
                         H.Source.AST.VoidPtrTy, nullptr),
            Type};
  if (Index >= Request.Arguments.size())
    return {H.Values.externalPointer(), Type};
  auto [Address, Given] = Request.Arguments[Index];
  if (Layout::isAggregate(Type))
    return {isSameType(Type, Given) ? Address : H.Values.externalPointer(),
            Type};
  // A variadic wrapper leaves the conversions to the launch.
  Value Converted = Value::pointer(
      addressOf(H.Now.pushLocal(nullptr, H.Source.Types.size(Type))));
  H.Store.store(
      Converted, Type,
      Given->isArrayType() || Given->isFunctionType() ? Address
      : Layout::isAggregate(Given)
          ? H.Values.unknown(Type, nullptr)
          : H.Values.cast(H.Store.load(Address, Given, nullptr), Given, Type),
      nullptr);
  return {Converted, Type};
}

unsigned LaunchRecorder::bufferFor(const Value &Pointer, unsigned Parameter,
                                   std::optional<unsigned> Within) {
  ObjectId Id = Pointer.Symbol ? 0 : H.Pointers.soleObject(Pointer);
  if (auto Known = llvm::find(BufferObjects, Id);
      Id && Known != BufferObjects.end())
    return Known - BufferObjects.begin();
  BufferObjects.push_back(Id);
  ObjectId Whole = H.Pointers.soleObject(Pointer);
  PassedBuffer Passed{Cuda.Buffers.describe(Whole), Parameter, Within,
                      Cuda.Buffers.freedAt(Pointer)};
  const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Request.Site);
  if (Chevrons && !Within && Parameter < Chevrons->getNumArgs() &&
      Chevrons->getArg(Parameter)->getType()->isPointerType()) {
    if (std::string Spelled = baseName(Chevrons->getArg(Parameter));
        !Spelled.empty())
      Passed.Name = std::move(Spelled);
    Passed.IsSymbol = isAddressOfSymbol(Chevrons->getArg(Parameter));
  }
  if (const Allocated *From = Cuda.Buffers.find(Whole))
    Cuda.Peers.describe(From->Owner.Number, Request.Site, Passed);
  Passed.LacksDeviceGuard =
      Cuda.Torch.isCallers(Id) && Cuda.Gpus.isAsInherited();
  // It may be null on just the paths that lead here.
  if (Pointer.mayBeElsewhere() && isPageable(Passed.Kind) && Passed.Allocated)
    Passed.Kind = Storage::External;
  Input.Launch.Buffers.push_back({Id ? Passed.Bytes : std::nullopt});
  Made.Buffers.push_back(std::move(Passed));
  return BufferObjects.size() - 1;
}

void LaunchRecorder::readArguments() {
  for (const auto &[Index, Parameter] : llvm::enumerate(Kernel->parameters())) {
    auto [Address, Type] = argument(Index);
    Argument &Passed = Input.Launch.Arguments.emplace_back();
    llvm::DenseSet<int64_t> Seen;
    ByParameter.emplace_back();
    for (const Member &M : H.Source.Types.members(Type)) {
      ScalarType Scalar = H.Source.Types.scalar(M.Type);
      Value V =
          H.Store.load(H.Values.advance(Address, M.Offset), M.Type, nullptr);
      Seen.insert(offsetOf(Address.Bits) + M.Offset);
      Scalars.push_back(ByParameter.back() = V);
      ArgumentSlot Slot{unsigned(M.Offset), Scalar.Bytes, V.Bits, std::nullopt,
                        !V.isConstant() || V.mayBeElsewhere()};
      if (Scalar.Kind == ValueKind::Pointer && (V.Bits || V.Symbol)) {
        Slot.Buffer = bufferFor(V, Index, std::nullopt);
        Made.Buffers[*Slot.Buffer].IsCapturedThis |= capturesThis(M.Field);
        // An address that was kept in an integer may be a scenario's input.
        Slot.Bits = V.Symbol || !objectOf(V.Bits) ? 0 : offsetOf(V.Bits);
        QualType Target = M.Type->getPointeeType();
        Pointers.push_back({V, Parameter,
                            !Target.isNull() && Target.isConstQualified() &&
                                Target->isArithmeticType()});
      } else if (Scalar.Kind == ValueKind::Real &&
                 Scalar.Bytes == sizeof(float)) {
        Slot.Bits = std::bit_cast<uint32_t>(float(V.asReal()));
      } else if (llvm::any_of(H.Names.leaves(V.Symbol), [&](SymbolId Leaf) {
                   return GridLeaves.contains(Leaf) ||
                          (H.Names[Leaf].Origins & FromPitch);
                 })) {
        Input.Roles.push_back({unsigned(Index), Slot.Offset, Role::Size});
      } else if (H.Names.has(Role::PassedOn, V.Symbol)) {
        Input.Roles.push_back({unsigned(Index), Slot.Offset, Role::PassedOn});
      }
      for (SymbolId Leaf : H.Names.leaves(V.Symbol))
        for (unsigned Axis = 0; Axis < 3; ++Axis)
          if (GridSources[Axis].contains(Leaf))
            Input.Roles.push_back(
                {unsigned(Index), Slot.Offset, settingGrid(Axis)});
      // What a loop has counted in its first trips would leave one lane at
      // work.
      if ((H.Names[V.Symbol].Origins & FromImprecision) && Slot.Bits == 1 &&
          Scalar.Kind == ValueKind::Integer && Scalar.Bits >= IntType.Bits &&
          GridSources[0].contains(V.Symbol) && volume(Input.Launch.Grid) == 1)
        Slot.Bits = TypicalSize;
      if (H.Names[V.Symbol].Origins & FromUnfinishedLoop)
        Input.Roles.push_back({unsigned(Index), Slot.Offset, Role::Unreliable});
      Passed.Slots.push_back(Slot);
    }
    // Pointers in large arrays and in unions are not among the members.
    for (const Cell &C :
         H.Now.read(objectOf(Address.Bits))
             .overlapping(offsetOf(Address.Bits), H.Source.Types.size(Type)))
      if (C.Held.Kind == ValueKind::Pointer && !Seen.contains(C.Offset))
        Pointers.push_back({C.Held, Parameter, false});
  }
}

void LaunchRecorder::readLinks() {
  for (unsigned From = 0, Direct = BufferObjects.size(); From < Direct; ++From)
    for (const Cell &C : H.Now.read(BufferObjects[From]).Cells)
      if (C.Held.Kind == ValueKind::Pointer && C.Held.isConstant() &&
          H.Pointers.soleObject(C.Held) &&
          Input.Links.size() < budget::MaxLinkedPointers)
        Input.Links.push_back(
            {From, C.Offset,
             bufferFor(C.Held, Made.Buffers[From].Parameter, From),
             offsetOf(C.Held.Bits)});
}

void LaunchRecorder::readConstants() {
  for (ObjectId Id : Cuda.Variables.onDevice())
    if (const Object *O = H.Now.object(Id); O->Kind == Storage::Constant)
      for (const Cell &C : H.Now.read(Id).Cells)
        if (C.Held.Kind == ValueKind::Integer && C.Held.isConstant() &&
            Input.Constants.size() < budget::MaxConstants)
          Input.Constants.push_back(
              {H.Source.Where.of(O->Declaration->getCanonicalDecl()), C.Offset,
               C.Size, C.Held.Bits});
}

std::optional<Growth> LaunchRecorder::growth(uint64_t StaticBytes) {
  SymbolId Size = Request.SharedBytes.Symbol;
  SymbolSet Leaves = H.Names.leaves(Size);
  if (Leaves.size() != 1)
    return std::nullopt;
  bool SetsBlock = BlockLeaves.contains(Leaves[0]);
  if (SetsBlock && BlockLeaves.size() > 1)
    return std::nullopt;
  const Symbol &Leaf = H.Names[Leaves[0]];
  if (Leaf.Op || (Leaf.Origins && !Leaf.Largest) ||
      H.Names.has(Role::Tested, Leaves[0]) || !Leaf.Name)
    return std::nullopt;
  auto Fits = [&](int64_t At) {
    return uint64_t(H.Names.evaluate(Size, At)) + StaticBytes <=
           DefaultSharedLimit;
  };
  if (Leaf.Largest && Fits(Leaf.Largest))
    return std::nullopt;
  int64_t Low = 1, High = 2;
  for (; High <= INT32_MAX / 2 && Fits(High); High *= 2)
    Low = High;
  if (!Fits(Low) || Fits(High))
    return std::nullopt;
  while (High - Low > 1)
    (Fits((Low + High) / 2) ? Low : High) = (Low + High) / 2;
  uint64_t Threads = SetsBlock;
  for (const Value &Side : Block)
    if (Threads)
      Threads *= Side.Symbol ? H.Names.evaluate(Side.Symbol, High) : Side.Bits;
  // Such a block is a fault of its own.
  if (Threads > MaxBlockThreads)
    return std::nullopt;
  return Growth{Leaf.Name->getNameAsString(), High,
                uint64_t(H.Names.evaluate(Size, High)), Leaf.Largest, Threads};
}

void LaunchRecorder::describeSharedMemory() {
  const Value &Bytes = Request.SharedBytes;
  uint64_t StaticBytes = H.Out.Kernels[Made.Kernel].StaticSharedBytes;
  Input.IsDynamicSharedKnown = Bytes.isConstant();
  Input.Launch.DynamicSharedBytes =
      Bytes.isConstant() ? Bytes.Bits
                         : std::min<uint64_t>(Bytes.Bits, DefaultSharedLimit);
  Made.IsTestedToFit = Unknowns::mentions(H.Now, FromKernelQuery);
  Made.OptedIn = Cuda.SharedLimits.inForce(Function);
  if (!Bytes.isConstant()) {
    Made.Queried = Cuda.SharedLimits.queriedBy(Bytes);
    Made.Grows = growth(StaticBytes);
    return;
  }
  Made.DynamicBytes = Bytes.Bits;
  // Threads that each opt in could lower each other's limit.
  if (Bytes.Bits + StaticBytes > DefaultSharedLimit && !H.Others.running())
    Made.CouldOptIn =
        optInBefore(H.Source, H.Here.frame()->Function, Request.Site);
}

bool LaunchRecorder::concernsOwnFile() const {
  const Linker &Link = H.Source.Link;
  return !H.Out.Kernels[Made.Kernel].IsLinked ||
         Link.isOwn(H.Here.frame()->Function) ||
         llvm::any_of(Made.Chain,
                      [&](const CallStep &Step) {
                        return Step.Where.File == H.Out.MainFile;
                      }) ||
         llvm::any_of(Made.Buffers, [&](const Buffer &B) {
           return B.Allocated && B.Allocated->File == H.Out.MainFile;
         });
}

void LaunchRecorder::readStream(const DeviceState &Device) {
  const Allocated *Stream = Cuda.Buffers.find(objectOf(Request.Stream.Bits));
  if (!Stream || !Stream->Site)
    return;
  Made.StreamCreated = H.Source.Where.of(Stream->Site);
  Made.Clash = Cuda.Gpus.clashWithLast(Request.Site, Stream->Owner);
  if (!Cuda.Gpus.surelyDiffer(Stream->Owner.Number, Device.Number))
    return;
  Made.StreamDevice = Cuda.Gpus.describe(Stream->Owner);
  Made.AreDevicesListedApart =
      Cuda.Gpus.areListedApart(Stream->Owner.Number, Device.Number);
}

void LaunchRecorder::record() {
  std::optional<unsigned> Index = Cuda.Queue.indexOf(Kernel);
  if (!Index)
    H.Out.Sites.push_back(
        {H.Here.placeOf(Request.Site), SiteKind::Launch, Gap::KernelElsewhere});
  if (!Kernel)
    return;
  readShapes(Index ? &H.Out.Kernels[*Index] : nullptr);
  readArguments();
  if (!Index)
    return;
  static_cast<Event &>(Made) = H.Here.eventAt(Request.Site);
  Made.Kernel = *Index;
  // What `cudaLaunchKernel` returns is mostly tested only to report it.
  Made.ExpectsFailure =
      isa<CUDAKernelCallExpr>(Request.Site) &&
      expectsFailure(H.Source.Code.outlineOf(H.Here.frame()->Function),
                     Request.Site);
  DeviceState Device = Cuda.Gpus.state();
  Made.Device = Cuda.Gpus.describe(Device);
  readStream(Device);
  readLinks();
  readConstants();
  describeSharedMemory();

  bool IsWanted = concernsOwnFile();
  if (IsWanted)
    H.Events.emit(&HostObserver::shaped,
                  ShapeEvent{Request.Site, *Index, Grid, Block,
                             Request.SharedBytes, Scalars});
  Input.Kernel = Kernel;
  Input.Launch.Site = Made.where();
  bool IsSuspect = llvm::any_of(Made.Buffers, [](const PassedBuffer &B) {
    return B.LacksPeerAccess || B.Freed || B.IsSymbol || isPageable(B.Kind);
  });
  Made.IsAbstract =
      llvm::any_of(H.Here.loops(), [](auto &L) { return L.IsAbstract; });
  bool CanRun = !Made.HasEmptyGrid &&
                (!Made.Block || (volume(*Made.Block) &&
                                 volume(*Made.Block) <= MaxBlockThreads));
  // A scenario shows only what the GPU would really run.
  if (H.Given) {
    auto IsWrapped = [](const Value &V) { return V.WrapNumber; };
    CanRun &=
        std::ranges::equal(Made.Grid, MaxGrid, std::less_equal()) &&
        llvm::none_of(llvm::concat<const Value>(Grid, Scalars), IsWrapped) &&
        llvm::none_of(BufferObjects, [&](ObjectId Id) {
          const Allocated *Buffer = Cuda.Buffers.find(Id);
          return Buffer && IsWrapped(Buffer->Bytes);
        });
    IsSuspect = false;
  }
  // Memory that is wrong will still be so once the shape is mended.
  if (!CanRun && IsSuspect) {
    Input.Launch.Grid = Input.Launch.Block = {};
    CanRun = true;
  }
  CanRun &= IsWanted;
  if (CanRun)
    Made.Profile =
        Cuda.Queue.add(std::move(Input), Request.Site,
                       IsSuspect         ? LaunchQueue::Interest::Suspect
                       : Made.IsAbstract ? LaunchQueue::Interest::OnlyIfFirst
                                         : LaunchQueue::Interest::Usual);
  if (CanRun && !Made.Profile)
    H.Out.Sites.push_back(
        {Made.where(), SiteKind::Launch,
         Cuda.Queue.isFull() ? Gap::OverBudget : Gap::RunTimeSize});
  if (H.Given && H.Given->LastLaunch == Made.where())
    H.Now.setActive(0);
  Recorded = H.Out.Launches.size();
  H.Out.Kernels[Made.Kernel].Launches.push_back(*Recorded);
  H.Out.Launches.push_back(std::move(Made));
}

} // namespace

RecordedLaunch recordLaunch(Runtime &Cuda, const LaunchRequest &Request,
                            ObjectId Function) {
  LaunchRecorder Recorder(Cuda, Request, Function);
  Recorder.record();
  return Recorder.result();
}

} // namespace cudamem
