// What a pointer can reach, and what follows when unseen code holds it.

#include "analysis/host/HostThread.h"

#include "analysis/host/Runtime.h"

namespace cudamem {
namespace {

bool canWrite(Side By, Storage Kind) {
  if (By == Side::Device)
    return !isPageable(Kind);
  return By == Side::Either || !isOnDevice(Kind);
}

} // namespace

void HostThread::addTargets(const Value &Pointer, ObjectSet &Out) {
  ObjectId Id = objectOf(Pointer.Bits);
  const Object *O = Objects.find(Id);
  if (O && O->Kind == Storage::Alias)
    Out.insert_range(Candidates[Id]);
  else if (O)
    Out.insert(Id);
  else if (Pointer.Bits || Pointer.Symbol || Pointer.Unknown)
    Out.insert(External);
}

void HostThread::closeOver(ObjectSet &Set) {
  for (size_t Next = 0; Next < Set.size(); ++Next) {
    ObjectId Id = Set[Next];
    for (const Cell &C : read(Id).Cells)
      if (C.Held.Kind == ValueKind::Pointer)
        addTargets(C.Held, Set);
    if (auto Given = Candidates.find(Id); Given != Candidates.end())
      Set.insert_range(Given->second);
  }
  Steps += Set.size();
}

void HostThread::dropped(const Value &V) {
  if (V.Kind != ValueKind::Pointer)
    return;
  ObjectSet Targets;
  addTargets(V, Targets);
  for (ObjectId Id : Targets)
    if (Object *O = Objects.find(Id))
      O->Escaped = true;
}

void HostThread::retain(ObjectId Id) {
  if (Object *O = Objects.find(Id))
    O->Volatile = O->Escaped = true;
}

HostThread::ObjectSet HostThread::escapedObjects() {
  ObjectSet Found;
  Objects.forEach([&](ObjectId Id, const Object &O) {
    if (O.Escaped && !O.Ignored)
      Found.insert(Id);
  });
  closeOver(Found);
  Found.remove_if([&](ObjectId Id) {
    const Object *O = Objects.find(Id);
    return !O || O->Ignored;
  });
  return Found;
}

void HostThread::markRead(ObjectId Id) {
  if (Id == External)
    return readEscaped();
  noteUse(Id, false);
  auto Consume = [&](ObjectId Read) {
    if (!read(Read).Unread.empty())
      Cuda.noteRead(std::exchange(write(Read).Unread, {}));
  };
  Consume(Id);
  // A caller may pass one buffer twice.
  if (!ForeignTargets.empty() && Id >= FirstLastingObject &&
      Objects.find(Id)->Kind == Storage::Foreign)
    llvm::for_each(ForeignTargets, Consume);
}

void HostThread::markWritten(ObjectId Id, Side By) {
  if (Id == External)
    return writeEscaped(By);
  const Object *O = Objects.find(Id);
  if (!O || O->Ignored)
    return;
  Cuda.noteWrite(Id, By);
  eraseAll(Id);
}

void HostThread::eraseAll(ObjectId Id) {
  noteUse(Id, true);
  eraseCells(Id, -ToTheEnd, 2 * ToTheEnd);
  write(Id).Version = 0;
}

void HostThread::blur(ObjectId Id) {
  llvm::SmallVector<Cell> Kept(read(Id).Cells);
  eraseAll(Id);
  for (Cell &C : Kept) {
    if (C.Held.Kind == ValueKind::Pointer || !C.Held.Bits ||
        C.Held.Bits == TypicalSize)
      continue;
    C.Held.Symbol = Names.fresh(Names[C.Held.Symbol].Origins | FromImprecision);
    write(Id).Cells.push_back(std::move(C));
  }
  Steps += Kept.size();
}

void HostThread::readEscaped() {
  if (!Cuda.hasCopies() && !Others.running())
    return;
  for (ObjectId Id : escapedObjects())
    markRead(Id);
}

void HostThread::writeEscaped(Side By) {
  GlobalsAreStale |= By != Side::Device && !Now.Failed;
  for (ObjectId Id : escapedObjects()) {
    const Object &O = *Objects.find(Id);
    const auto *Variable =
        llvm::dyn_cast_or_null<clang::VarDecl>(O.Declaration);
    bool IsConstant = Variable && isPageable(O.Kind) &&
                      O.Kind != Storage::Heap &&
                      Variable->getType().isConstant(AST) &&
                      !Variable->getType()->isRecordType();
    // Each iteration of a loop may leave one more freed buffer behind.
    if (canWrite(By, O.Kind) && !IsConstant && read(Id).Life != Liveness::Freed)
      blur(Id);
  }
}

} // namespace cudamem
