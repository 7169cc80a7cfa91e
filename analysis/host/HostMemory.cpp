// The host's loads, stores and copies.

#include "analysis/host/HostThread.h"

#include "analysis/host/Runtime.h"

using namespace clang;

namespace cudamem {

ObjectId HostThread::soleObject(const Value &Address) {
  const Object *O = objectAt(Address);
  return O && !O->Ignored && !Address.Unknown ? objectOf(Address.Bits) : 0;
}

void HostThread::recordWrite(ObjectId Id, const Extent &Range) {
  noteUse(Id, true);
  Cuda.noteWrite(Id, Side::Host);
  if (uint32_t Previous = read(Id).Version)
    write(Id).Version = Past.add({Previous, Range});
}

Value HostThread::loadUntracked(const Value &Address, QualType Type,
                                const Expr *Site) {
  ObjectSet Targets;
  addTargets(Address, Targets);
  ScalarType Scalar = Types.scalar(Type);
  Value Result = unknown(Type, Site);
  for (ObjectId Id : llvm::reverse(Targets)) {
    markRead(Id);
    if (Scalar.Kind == ValueKind::Pointer) {
      for (const Cell &C : read(Id).Cells)
        dropped(C.Held);
      continue;
    }
    if (auto Held = readCell(addressOf(Id) + offsetOf(Address.Bits), Scalar)) {
      Result.Bits = Held->Bits;
      Names[Result.Symbol].Origins |= FromImprecision;
    }
  }
  // An entry of a table of functions is one of them.
  if (Scalar.Kind == ValueKind::Pointer && Targets.size() == 1 &&
      !read(Targets[0]).Generation && Type->isFunctionPointerType() &&
      !read(Targets[0]).Cells.empty()) {
    llvm::SmallVector<Cell> Entries(read(Targets[0]).Cells);
    llvm::erase_if(Entries, [&](const Cell &C) { return !functionAt(C.Held); });
    if (!Entries.empty() && Entries.size() == read(Targets[0]).Cells.size()) {
      Result = Entries.front().Held;
      for (const Cell &C : Entries)
        Result = either(Result, C.Held, true);
    }
  }
  return Result;
}

Value HostThread::load(const Value &Address, QualType Type, const Expr *Site) {
  if (!Now.Active)
    return {};
  ObjectId Id = soleObject(Address);
  if (Id >= FirstLastingObject && Site)
    Cuda.hostUses(Address, Site);
  if (Type.isVolatileQualified())
    meetOtherThreads();
  if (!Id || Address.Symbol || Type.isVolatileQualified())
    return loadUntracked(Address, Type, Site);
  markRead(Id);
  ScalarType Scalar = Types.scalar(Type);
  int64_t Offset = offsetOf(Address.Bits);
  if (Others.mayBeChanging(*Objects.find(Id)))
    return loadUntracked(Address, Type, Site);
  std::optional<Value> Held = readCell(Address.Bits, Scalar);
  if (!Held && !read(Id).overlapping(Offset, Scalar.Bytes).empty())
    return loadUntracked(Address, Type, Site);
  Value Result =
      Held ? std::move(*Held) : unwrittenValue(Id, Offset, Type, Site);
  if (!Result.Symbol)
    return Result;
  if (isa_and_nonnull<ArraySubscriptExpr, CXXOperatorCallExpr>(Site) &&
      !Names[Result.Symbol].Element)
    Names[Result.Symbol].Element = Address.Bits;
  return Symbols::refine(Now, std::move(Result));
}

void HostThread::store(const Value &Address, QualType Type, Value New,
                       const Expr *Site) {
  if (!Now.Active)
    return;
  ObjectId Id = soleObject(Address);
  if (Id >= FirstLastingObject && Site)
    Cuda.hostUses(Address, Site);
  int64_t Bytes = Types.scalar(Type).Bytes;
  if (!Id || Address.Symbol) {
    dropped(New);
    return forget(Address, Bytes);
  }
  if (New.Unknown)
    New = unknown(Type, nullptr);
  const NamedDecl *Holder = Objects.find(Id)->Declaration;
  if (New.Symbol && !Names[New.Symbol].Name)
    Names[New.Symbol].Name = Holder;
  if (New.Kind == ValueKind::Pointer)
    Cuda.nameBuffer(New, Site, Holder);
  recordWrite(Id, {offsetOf(Address.Bits), Bytes});
  writeCell(Address.Bits, Bytes, std::move(New), Present);
}

void HostThread::forget(const Value &Address, int64_t Bytes) {
  ObjectId Id = soleObject(Address);
  if (Id && !Address.Symbol) {
    recordWrite(Id, {offsetOf(Address.Bits), Bytes});
    return eraseCells(Id, offsetOf(Address.Bits), Bytes);
  }
  ObjectSet Targets;
  addTargets(Address, Targets);
  for (ObjectId Target : Targets)
    markWritten(Target, Side::Host);
}

void HostThread::copyValues(const Value &To, const Value &From,
                            const Value &Bytes, Side By) {
  ObjectId Target = soleObject(To), Origin = soleObject(From);
  ObjectSet Origins, Targets;
  addTargets(From, Origins);
  for (ObjectId Id : Origins)
    markRead(Id);
  if (Target) {
    noteUse(Target, true);
    Cuda.noteWrite(Target, By);
  }
  bool IsPlaced = Target && !To.Symbol;
  if (IsPlaced && Origin && !From.Symbol && Bytes.isConstant())
    return copyCells(To.Bits, From.Bits,
                     std::clamp<int64_t>(Bytes.Bits, 0, ToTheEnd), Present);
  for (ObjectId Id : Origins)
    for (const Cell &C : read(Id).Cells)
      dropped(C.Held);
  if (Target)
    return eraseCells(Target, IsPlaced ? offsetOf(To.Bits) : 0,
                      IsPlaced && Bytes.isConstant()
                          ? std::clamp<int64_t>(Bytes.Bits, 0, ToTheEnd)
                          : ToTheEnd);
  addTargets(To, Targets);
  for (ObjectId Id : Targets)
    markWritten(Id, By);
}

void HostThread::copy(const Value &To, const Value &From, QualType Type,
                      const Expr *ToSite, const Expr *FromSite) {
  if (!Now.Active || Layout::isEmptyClass(Type))
    return;
  if (ToSite)
    Cuda.hostUses(To, ToSite);
  if (FromSite)
    Cuda.hostUses(From, FromSite);
  // Values that nothing has written get their symbols first, so that the copy
  // and the original agree.
  llvm::SmallVector<std::pair<const Member *, Value>> Unwritten;
  ObjectId Origin = soleObject(From), Target = soleObject(To);
  if (Origin && (read(Origin).Generation || read(Origin).RestIsZero) &&
      !From.Symbol && Target && !To.Symbol)
    for (const Member &M : Types.members(Type))
      if (read(Origin)
              .overlapping(offsetOf(From.Bits) + M.Offset, Types.size(M.Type))
              .empty())
        Unwritten.push_back(
            {&M, load(advance(From, M.Offset), M.Type, nullptr)});
  Value Bytes = Value::integer(Types.size(Type));
  copyValues(To, From, Bytes, Side::Host);
  if (Target)
    recordWrite(Target, Extent::of(To, Bytes));
  for (auto &[M, Held] : Unwritten)
    writeCell(To.Bits + M->Offset, Types.scalar(M->Type).Bytes, Held, Present);
}

void HostThread::fill(const Value &Address, const Value &Bytes,
                      const Expr *Site, Side By, bool IsZero) {
  copyValues(Address, Value::pointer(0), Bytes, By);
  ObjectId Id = soleObject(Address);
  if (!Id)
    return;
  Contents &Held = write(Id);
  Held.Version = Past.add({.Previous = Held.Version,
                           .Range = Extent::of(Address, Bytes),
                           .Fill = Site});
  Held.RestIsZero = IsZero && Address.isConstant() && Bytes.isConstant() &&
                    !offsetOf(Address.Bits) &&
                    Bytes.Bits == Objects.find(Id)->Bytes;
}

} // namespace cudamem
