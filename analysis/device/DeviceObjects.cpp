#include "analysis/device/DeviceObjects.h"

#include "analysis/facts/Budgets.h"

using namespace clang;

namespace cudamem {

namespace {

constexpr unsigned WindowOffsetBits = 24;

} // namespace

DeviceObjects::DeviceObjects(Program &Source, const KernelInput &Input,
                             State &Now)
    : Source(Source), Input(Input), Now(Now),
      Anywhere(Now.addObject({.Kind = Storage::Device, .Ignored = true})),
      FirstBuffer(Anywhere + 1) {
  for (const BufferUse &Buffer : Input.Launch.Buffers)
    Now.addObject({.Kind = Storage::Device,
                   .Bytes = int64_t(Buffer.Bytes.value_or(0)),
                   .Ignored = true});
}

std::optional<unsigned> DeviceObjects::bufferOf(ObjectId Id) const {
  if (Id < FirstBuffer || Id - FirstBuffer >= Input.Launch.Buffers.size())
    return std::nullopt;
  return Id - FirstBuffer;
}

Value DeviceObjects::loadedPointer(const Expr *Site, int64_t Offset) {
  ObjectId &Id = LoadedPointers[{Site, Offset}];
  if (!Id)
    Id = Now.addObject({.Kind = Storage::Device, .Ignored = true});
  Value Pointer = Value::pointer(addressOf(Id));
  Pointer.Doubts.set(Doubt::Target, true);
  Pointer.IsRuntime = true;
  return Pointer;
}

Value DeviceObjects::tableOf(const VarDecl *Variable) {
  if (auto Known = Tables.find(Variable); Known != Tables.end())
    return Known->second;
  QualType Type = Variable->getType();
  const APValue *Constant = Source.Types.size(Type) <= budget::MaxTableBytes
                                ? Source.Decls.constantOf(Variable)
                                : nullptr;
  if (!Constant)
    return Tables[Variable] = Value::pointer(0);
  ObjectId Id = Now.addObject(
      {.Kind = Storage::Static, .Bytes = Source.Types.size(Type)});
  Value Address = Tables[Variable] = Value::pointer(addressOf(Id));
  WithLanes All(Now, Now.present());
  Runner->initialise(Address, Type, *Constant);
  Now.makeInitial(Id);
  return Address;
}

Value DeviceObjects::addressOfGlobal(const VarDecl *Variable) {
  // The four builtins are kept as numbers below any lasting object's.
  ObjectId Id = Globals.lookup(Variable);
  if (Id)
    return Id <= Builtins.size() ? Builtins[Id - 1]
                                 : Value::pointer(addressOf(Id));
  for (auto [Index, Name] : llvm::enumerate(std::array<StringRef, 4>{
           "threadIdx", "blockIdx", "blockDim", "gridDim"}))
    if (isBuiltinVariable(Variable, Name))
      Id = Index + 1;
  Storage Kind = storageOf(Variable);
  QualType Type = Variable->getType();
  bool IsDynamic = Kind == Storage::Shared && Variable->hasExternalStorage();
  // The compiler folds constants, so reading one is no access.
  bool IsFolded = Kind == Storage::Static || !Layout::isAggregate(Type);
  if (!Id && IsFolded)
    Id = objectOf(tableOf(Variable).Bits);
  if (!Id && IsDynamic)
    Id = DynamicShared;
  if (!Id) {
    int64_t Bytes = !IsDynamic ? Source.Types.size(Type)
                    : Input.IsDynamicSharedKnown
                        ? Input.Launch.DynamicSharedBytes
                        : 0;
    Id = Now.addObject({.Kind = Kind,
                        .Declaration = Variable,
                        .Bytes = Bytes,
                        .Ignored = true});
    if (IsDynamic)
      DynamicShared = Id;
  }
  Globals[Variable] = Id;
  return addressOfGlobal(Variable);
}

std::optional<int64_t> DeviceObjects::sizeOf(ObjectId Id) const {
  const Object *O = Now.object(Id);
  if (O && (O->Bytes || (Id == DynamicShared && Input.IsDynamicSharedKnown)))
    return O->Bytes;
  return std::nullopt;
}

void DeviceObjects::setCoordinates(Coordinates Which,
                                   llvm::function_ref<Value(unsigned)> Of) {
  Builtins[Which] = Runner->newLocal(Source.AST.UnsignedIntTy);
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Value V = Of(Axis);
    if (V.isUniform(Now.present())) {
      V.Bits = V.at(0);
      V.PerLane = nullptr;
    }
    V.IsIndex = V.HasUnitTerm = Which == ThreadIndex || Which == BlockIndex;
    V.IsRuntime = true;
    Now.writeCell(Builtins[Which].Bits + Axis * UnsignedType.Bytes,
                  UnsignedType.Bytes, std::move(V), Now.present());
  }
}

Value DeviceObjects::coordinate(Coordinates Which, unsigned Axis) {
  return *Now.readCell(Builtins[Which].Bits + Axis * UnsignedType.Bytes,
                       UnsignedType);
}

Value DeviceObjects::toSharedWindow(Value Pointer) {
  ObjectId Id = objectOf(Pointer.first(Now.active()));
  if (!llvm::is_contained(WindowObjects, Id))
    WindowObjects.push_back(Id);
  int64_t Slot = llvm::find(WindowObjects, Id) - WindowObjects.begin() + 1;
  Pointer.fill([&](unsigned Lane) {
    return (Slot << WindowOffsetBits) +
           llvm::SignExtend64<WindowOffsetBits>(Pointer.at(Lane));
  });
  Pointer.Kind = ValueKind::Integer;
  return Pointer;
}

Value DeviceObjects::fromSharedWindow(Value Address) {
  int64_t First = Address.first(Now.active());
  if (objectOf(First))
    return Address;
  uint64_t Slot =
      (First - llvm::SignExtend64<WindowOffsetBits>(First)) >> WindowOffsetBits;
  Address.Kind = ValueKind::Pointer;
  if (!Slot || Slot > WindowObjects.size()) {
    if (WindowObjects.empty())
      return Value::pointer(0);
    Slot = WindowObjects.size();
    Address.Unknown = AllLanes;
    Address.LanesAgree = false;
  }
  Address.fill([&](unsigned Lane) {
    return addressOf(WindowObjects[Slot - 1]) +
           llvm::SignExtend64<WindowOffsetBits>(Address.at(Lane));
  });
  return Address;
}

AccessWitness DeviceObjects::witnessOf(const AccessSource &From,
                                       const Sample &Made) const {
  AccessWitness W{Source.Where.of(From.Expression), From.IsAddress};
  W.InsideMacro = !Source.Where.isSpelledOut(From.Expression);
  W.In = From.In;
  W.Op = From.Op;
  W.Lanes = Made.Lanes;
  W.BlockIndex = Made.By.Block;
  W.Warp = Made.By.Warp;
  W.Buffer = bufferOf(Made.Object);
  if (const Object *O = Now.object(Made.Object)) {
    W.Variable = identifierOf(O->Declaration);
    if (O->Bytes)
      W.ObjectBytes = O->Bytes;
  }
  return W;
}

} // namespace cudamem
