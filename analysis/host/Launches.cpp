// A launch: what the kernel is given, and what it may do to it.

#include "analysis/host/Runtime.h"

#include "analysis/facts/Budgets.h"
#include "analysis/facts/Shapes.h"
#include "analysis/host/OptInText.h"
#include "analysis/syntax/Fallbacks.h"

using namespace clang;

namespace cudamem {
namespace {

struct PassedPointer {
  Value Pointer;
  const ParmVarDecl *Parameter;
  bool IsConst;
};

bool capturesThis(const FieldDecl *Field) {
  const LambdaCapture *Capture = captureIn(Field);
  return Capture && Capture->getCaptureKind() == LCK_This;
}

} // namespace

class LaunchRecorder {
public:
  LaunchRecorder(Runtime &Cuda, const LaunchRequest &Request,
                 const FunctionDecl *Kernel)
      : Cuda(Cuda), H(*Cuda.H), Request(Request), Kernel(Kernel) {}

  void record();
  void applyEffects();

private:
  std::array<Value, 3> readShape(const Value &Address);
  void readShapes(const cudamem::Kernel *Described);
  std::pair<Value, QualType> argument(unsigned Index);
  void readArguments();
  unsigned bufferFor(const Value &Pointer, unsigned Parameter,
                     std::optional<unsigned> Within);
  void readLinks();
  void readConstants();
  void describeSharedMemory();
  std::optional<Growth> growth(uint64_t StaticBytes);
  HostThread::ObjectSet deviceVariables(const KernelEffects *Writer);

  Runtime &Cuda;
  HostThread &H;
  const LaunchRequest &Request;
  /// Null when we do not know it.
  const FunctionDecl *Kernel;
  Launch Made;
  /// The index that `Made` got among the facts.
  std::optional<unsigned> Recorded;
  KernelInput Input;
  SymbolSet GridLeaves, BlockLeaves;
  std::vector<ObjectId> BufferObjects;
  std::vector<PassedPointer> Pointers;
};

std::array<Value, 3> LaunchRecorder::readShape(const Value &Address) {
  std::array<Value, 3> Axes;
  for (auto [Axis, Size] : llvm::enumerate(Axes))
    Size = H.load(H.advance(Address, Axis * UnsignedType.Bytes),
                  H.AST.UnsignedIntTy, nullptr);
  return Axes;
}

void LaunchRecorder::readShapes(const cudamem::Kernel *Described) {
  LaunchWitness &Shapes = Input.Launch;
  std::array<Value, 3> Grid = readShape(Request.Grid),
                       Block = readShape(Request.Block);
  for (unsigned Axis = 0; Described && Axis < 3; ++Axis) {
    if (Described->FixedBlock)
      Block[Axis] = Value::integer((*Described->FixedBlock)[Axis]);
    if (Described->CountsClusters)
      Grid[Axis] =
          H.apply(Operator::Multiply, Grid[Axis],
                  Value::integer((*Described->Cluster)[Axis]), UnsignedType);
  }
  for (auto [Axis, Size] : llvm::enumerate(Grid)) {
    Shapes.Grid[Axis] = Size.Bits;
    Made.Grid[Axis] = Size.isConstant() ? Size.Bits : 0;
    Made.HasEmptyGrid |= Size.isConstant() && !Size.Bits;
    if (Size.isConstant())
      continue;
    Input.AssumedGridAxes |= 1U << Axis;
    GridLeaves.insert_range(H.Names.leaves(Size.Symbol));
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
  if (!Input.AssumedBlockAxes)
    Made.Block = Shapes.Block;
}

std::pair<Value, QualType> LaunchRecorder::argument(unsigned Index) {
  QualType Type = Kernel->getParamDecl(Index)->getType();
  if (Request.ArgumentArray)
    return {H.load(H.advance(*Request.ArgumentArray, Index * PointerType.Bytes),
                   H.AST.VoidPtrTy, nullptr),
            Type};
  if (Index >= Request.Arguments.size())
    return {H.externalPointer(), Type};
  auto [Address, Given] = Request.Arguments[Index];
  if (Layout::isAggregate(Type))
    return {H.AST.hasSameUnqualifiedType(Type, Given) ? Address
                                                      : H.externalPointer(),
            Type};
  // A variadic wrapper leaves the conversions to the launch.
  Value Converted = H.newLocal(Type);
  H.store(Converted, Type,
          Given->isArrayType() || Given->isFunctionType() ? Address
          : Layout::isAggregate(Given)
              ? H.unknown(Type, nullptr)
              : H.cast(H.load(Address, Given, nullptr), Given, Type),
          nullptr);
  return {Converted, Type};
}

unsigned LaunchRecorder::bufferFor(const Value &Pointer, unsigned Parameter,
                                   std::optional<unsigned> Within) {
  ObjectId Id = Pointer.Symbol ? 0 : H.soleObject(Pointer);
  if (auto Known = llvm::find(BufferObjects, Id);
      Id && Known != BufferObjects.end())
    return Known - BufferObjects.begin();
  BufferObjects.push_back(Id);
  ObjectId Whole = H.soleObject(Pointer);
  PassedBuffer Passed{Cuda.describe(Whole), Parameter, Within,
                      Cuda.freedAt(Pointer)};
  const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Request.Site);
  if (Chevrons && !Within && Parameter < Chevrons->getNumArgs() &&
      Chevrons->getArg(Parameter)->getType()->isPointerType()) {
    if (std::string Spelled = baseName(Chevrons->getArg(Parameter));
        !Spelled.empty())
      Passed.Name = std::move(Spelled);
    Passed.IsSymbol = isAddressOfSymbol(Chevrons->getArg(Parameter));
  }
  if (auto From = Cuda.Origins.find(Whole); From != Cuda.Origins.end())
    Cuda.describeAccess(From->second, Request.Site, Passed);
  // It may be null on just the paths that lead here.
  if (Pointer.Loose && isPageable(Passed.Kind))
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
    for (const Member &M : H.Types.members(Type)) {
      ScalarType Scalar = H.Types.scalar(M.Type);
      Value V = H.load(H.advance(Address, M.Offset), M.Type, nullptr);
      Seen.insert(offsetOf(Address.Bits) + M.Offset);
      ArgumentSlot Slot{unsigned(M.Offset), Scalar.Bytes, V.Bits, std::nullopt,
                        !V.isConstant() || V.Loose};
      if (Scalar.Kind == ValueKind::Pointer && (V.Bits || V.Symbol)) {
        Slot.Buffer = bufferFor(V, Index, std::nullopt);
        Made.Buffers[*Slot.Buffer].IsCapturedThis |= capturesThis(M.Field);
        Slot.Bits = V.Symbol ? 0 : offsetOf(V.Bits);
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
        Input.KnownSizes.emplace_back(Index, M.Offset);
      } else if (const Symbol &Given = H.Names[V.Symbol];
                 Given.IsParameter && !Given.IsSize) {
        Input.PassedOn.emplace_back(Index, M.Offset);
      }
      if (H.Names[V.Symbol].Origins & FromUnfinishedLoop)
        Input.Unreliable.emplace_back(Index, M.Offset);
      Passed.Slots.push_back(Slot);
    }
    // Pointers in large arrays and in unions are not among the members.
    for (const Cell &C :
         H.read(objectOf(Address.Bits))
             .overlapping(offsetOf(Address.Bits), H.Types.size(Type)))
      if (C.Held.Kind == ValueKind::Pointer && !Seen.contains(C.Offset))
        Pointers.push_back({C.Held, Parameter, false});
  }
}

void LaunchRecorder::readLinks() {
  for (unsigned From = 0, Direct = BufferObjects.size(); From < Direct; ++From)
    for (const Cell &C : H.read(BufferObjects[From]).Cells)
      if (C.Held.Kind == ValueKind::Pointer && C.Held.isConstant() &&
          H.soleObject(C.Held) &&
          Input.Links.size() < budget::MaxLinkedPointers)
        Input.Links.push_back(
            {From, C.Offset,
             bufferFor(C.Held, Made.Buffers[From].Parameter, From),
             offsetOf(C.Held.Bits)});
}

void LaunchRecorder::readConstants() {
  for (ObjectId Id : H.DeviceVariables)
    if (const Object *O = H.Objects.find(Id); O->Kind == Storage::Constant)
      for (const Cell &C : H.read(Id).Cells)
        if (C.Held.Kind == ValueKind::Integer && C.Held.isConstant() &&
            Input.Constants.size() < budget::MaxConstants)
          Input.Constants.push_back(
              {H.Source.Where.of(O->Declaration->getCanonicalDecl()), C.Offset,
               C.Size, C.Held.Bits});
}

std::optional<Growth> LaunchRecorder::growth(uint64_t StaticBytes) {
  SymbolId Size = Request.SharedBytes.Symbol;
  SymbolSet Leaves = H.Names.leaves(Size);
  if (Leaves.size() != 1 || BlockLeaves.contains(Leaves[0]))
    return std::nullopt;
  const Symbol &Leaf = H.Names[Leaves[0]];
  if (Leaf.Op || (Leaf.Origins && !Leaf.Largest) || Leaf.IsTested || !Leaf.Name)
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
  return Growth{Leaf.Name->getNameAsString(), High,
                uint64_t(H.Names.evaluate(Size, High)), Leaf.Largest};
}

void LaunchRecorder::describeSharedMemory() {
  const Value &Bytes = Request.SharedBytes;
  uint64_t StaticBytes = Cuda.Out.Kernels[Made.Kernel].StaticSharedBytes;
  Input.IsDynamicSharedKnown = Bytes.isConstant();
  Input.Launch.DynamicSharedBytes =
      Bytes.isConstant() ? Bytes.Bits
                         : std::min<uint64_t>(Bytes.Bits, DefaultSharedLimit);
  Made.IsTestedToFit = H.Names.mentions(H.Now, FromKernelQuery);
  Made.OptedIn = Cuda.optedIn(H.functionPointer(Kernel));
  if (!Bytes.isConstant()) {
    Made.Queried = Cuda.queriedBy(Bytes);
    Made.Grows = growth(StaticBytes);
    return;
  }
  Made.DynamicBytes = Bytes.Bits;
  // Threads that each opt in could lower each other's limit.
  if (Bytes.Bits + StaticBytes > DefaultSharedLimit && !H.Others.running())
    Made.OptInText = optInBefore(H.Source, H.Top->Function, Request.Site);
}

void LaunchRecorder::record() {
  std::optional<unsigned> Index = Cuda.Queue.indexOf(Kernel);
  if (!Index)
    Cuda.Out.Sites.push_back(
        {Cuda.placeOf(Request.Site), SiteKind::Launch, Gap::KernelElsewhere});
  if (!Kernel)
    return;
  readShapes(Index ? &Cuda.Out.Kernels[*Index] : nullptr);
  readArguments();
  if (!Index)
    return;
  static_cast<Event &>(Made) = Cuda.eventAt(Request.Site);
  Made.Kernel = *Index;
  // What `cudaLaunchKernel` returns is mostly tested only to report it.
  Made.ExpectsFailure =
      isa<CUDAKernelCallExpr>(Request.Site) &&
      expectsFailure(H.Source.Code.outlineOf(H.Top->Function), Request.Site);
  Runtime::DeviceState Device = Cuda.deviceState();
  Made.Device = Cuda.describe(Device);
  if (auto Stream = Cuda.Origins.find(objectOf(Request.Stream.Bits));
      Stream != Cuda.Origins.end() && Stream->second.Site &&
      Cuda.surelyDiffer(Stream->second.Owner.Number, Device.Number)) {
    Made.StreamDevice = Cuda.describe(Stream->second.Owner);
    Made.StreamCreated = H.Source.Where.of(Stream->second.Site);
  }
  readLinks();
  readConstants();
  describeSharedMemory();

  Input.Kernel = Kernel;
  Input.Launch.Site = Made.where();
  bool IsSuspect = llvm::any_of(Made.Buffers, [](const PassedBuffer &B) {
    return B.LacksPeerAccess || B.Freed || B.IsSymbol || isPageable(B.Kind);
  });
  Made.IsAbstract =
      llvm::any_of(Cuda.Loops, [](auto &L) { return L.IsAbstract; });
  bool CanRun = !Made.HasEmptyGrid &&
                (!Made.Block || (volume(*Made.Block) &&
                                 volume(*Made.Block) <= MaxBlockThreads));
  // Memory that is wrong will still be so once the shape is mended.
  if (!CanRun && IsSuspect) {
    Input.Launch.Grid = Input.Launch.Block = {};
    CanRun = true;
  }
  if (CanRun)
    Made.Profile =
        Cuda.Queue.add(std::move(Input), Request.Site,
                       IsSuspect         ? LaunchQueue::Interest::Suspect
                       : Made.IsAbstract ? LaunchQueue::Interest::OnlyIfFirst
                                         : LaunchQueue::Interest::Usual);
  if (CanRun && !Made.Profile)
    Cuda.Out.Sites.push_back(
        {Made.where(), SiteKind::Launch,
         Cuda.Queue.isFull() ? Gap::OverBudget : Gap::RunTimeSize});
  Recorded = Cuda.Out.Launches.size();
  Cuda.Out.Kernels[Made.Kernel].Launches.push_back(*Recorded);
  Cuda.Out.Launches.push_back(std::move(Made));
}

/// All of them, or those that \p Writer may write, and what they lead to.
HostThread::ObjectSet
LaunchRecorder::deviceVariables(const KernelEffects *Writer) {
  HostThread::ObjectSet Found;
  for (ObjectId Id : H.DeviceVariables)
    if (!Writer || Writer->WritesAnywhere || Writer->DependsOnTarget ||
        (!Writer->WrittenGlobals.empty() &&
         Writer->WrittenGlobals.contains(
             linkName(H.Objects.find(Id)->Declaration))))
      Found.insert(Id);
  return Found;
}

void LaunchRecorder::applyEffects() {
  static const KernelEffects Anything = KernelEffects::ofUnseenKernel();
  HostThread::ObjectSet Read;
  if (!Kernel) {
    for (auto &[Address, Type] : Request.Arguments)
      H.addTargets(Address, Read);
    if (Request.ArgumentArray)
      H.addTargets(*Request.ArgumentArray, Read);
  }
  HostThread::ObjectSet Written = Read;
  for (const PassedPointer &P : Pointers)
    H.addTargets(P.Pointer, Read);

  const KernelEffects &Effects =
      Kernel ? Cuda.Queue.effectsOf(Kernel) : Anything;
  for (const PassedPointer &P : Pointers)
    if (Effects.WritesAnywhere || (Effects.WrittenParameters.contains(
                                       P.Parameter->getFunctionScopeIndex()) &&
                                   (!P.IsConst || Effects.DropsConst)))
      H.addTargets(P.Pointer, Written);
  H.closeOver(Read);
  for (ObjectId Id : Read) {
    const Object *O = H.Objects.find(Id);
    Migration *Turn = O && O->Kind == Storage::Managed
                          ? Cuda.migrate(Id, false, Request.Site)
                          : nullptr;
    auto Buffer = llvm::find(BufferObjects, Id);
    if (Turn && Recorded && Buffer != BufferObjects.end())
      Turn->KernelBuffer = {*Recorded, Buffer - BufferObjects.begin()};
  }
  Read.insert_range(deviceVariables(nullptr));
  Written.insert_range(deviceVariables(&Effects));
  H.closeOver(Read);
  H.closeOver(Written);

  for (ObjectId Id : Read)
    H.markRead(Id);
  if (Effects.LoadsPointers || Effects.WritesAnywhere) {
    H.readEscaped();
    if (Cuda.Work.caresForUsesIn(Request.Stream))
      // What is out of the device's reach would only be retained for nothing.
      for (ObjectId Id : H.escapedObjects())
        if (!isPageable(H.Objects.find(Id)->Kind))
          Read.insert(Id);
  }
  bool WritesUnseen =
      Effects.WritesAnywhere || (Effects.LoadsPointers && Effects.Writes);
  Cuda.Work.enqueueKernel(Request.Stream, Read.getArrayRef(),
                          (WritesUnseen ? Read : Written).getArrayRef());
  Cuda.Timing.noteWork();
  if (WritesUnseen)
    H.writeEscaped(Side::Device);
  for (ObjectId Id : Written) {
    Object *O = H.Objects.find(Id);
    if (!O || O->Kind == Storage::Constant)
      continue;
    O->Escaped |= Effects.StoresPointers && !isPageable(O->Kind);
    H.markWritten(Id, Side::Device);
  }
}

void Runtime::launch(const LaunchRequest &Request) {
  if (!H->Now.Active)
    return;
  ++Launches;
  ++Events;
  HostThread::ObjectSet Targets;
  H->addTargets(Request.Kernel, Targets);
  std::deque<LaunchRecorder> Recorders;
  for (ObjectId Id : Targets) {
    const FunctionDecl *Kernel = H->functionAt(Value::pointer(addressOf(Id)));
    if (Kernel && Kernel->getDefinition())
      Kernel = Kernel->getDefinition();
    Recorders.emplace_back(*this, Request, Kernel).record();
  }
  for (LaunchRecorder &Recorder : Recorders)
    Recorder.applyEffects();
}

} // namespace cudamem
