// Uses of memory of which the host run knows only the object, or not even that.

#include "analysis/host/HostMemory.h"

using namespace clang;

namespace cudamem {

namespace {

bool canWrite(Side By, Storage Kind) {
  if (By == Side::Device)
    return !isPageable(Kind);
  return By == Side::Either || !isOnDevice(Kind);
}

bool isConstant(const Object &O, const ASTContext &AST) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(O.Declaration);
  return Variable && isPageable(O.Kind) && O.Kind != Storage::Heap &&
         Variable->getType().isConstant(AST) &&
         !Variable->getType()->isRecordType();
}

} // namespace

void HostMemory::noteUse(ObjectId Id, bool IsWrite) {
  Object *O = Now.object(Id);
  if (!O)
    return;
  O->UsedAt = Now.steps();
  Others.noteUse(*O, IsWrite);
  if (IsWrite && Now.doubts(Doubt::FailedCall))
    Now.write(Id).ChangedByFailure = true;
}

uint64_t HostMemory::lastUse(const Object &O) const {
  return std::max({O.UsedAt, AllUsedAt, O.IsExposed ? ExposedUsedAt : 0});
}

void HostMemory::watchReads(ObjectId Target, unsigned Copy) {
  if (Now.object(Target)->Kind == Storage::Foreign)
    ForeignTargets.insert(Target);
  Now.object(Target)->IsCopyTarget = true;
  Now.write(Target).Unread.push_back({Copy});
}

void HostMemory::consumeCopies(ObjectId Id, const Extent &Range) {
  if (const Object *O = Now.object(Id);
      O && O->IsCopyTarget && Now.read(Id).Life != Liveness::Freed)
    Events.emit(&HostObserver::targetRead, Id, Range);
  auto Consume = [&](ObjectId Read) {
    if (!Now.read(Read).Unread.empty())
      Events.emit(&HostObserver::copiesRead,
                  std::exchange(Now.write(Read).Unread, {}));
  };
  Consume(Id);
  // A caller may pass one buffer twice.
  if (!ForeignTargets.empty() && Id >= FirstLastingObject &&
      Now.object(Id)->Kind == Storage::Foreign)
    llvm::for_each(ForeignTargets, Consume);
}

void HostMemory::markRead(ObjectId Id, const Extent &Range) {
  if (Id == Pointers.external())
    return readEscaped();
  noteUse(Id, false);
  if (Now.read(Id).IsUnobserved)
    Now.write(Id).IsUnobserved = false;
  consumeCopies(Id, Range);
}

void HostMemory::markWritten(ObjectId Id, Side By) {
  if (Id == Pointers.external())
    return writeEscaped(By);
  const Object *O = Now.object(Id);
  if (!O || O->Ignored || O->IsReadOnly)
    return;
  Events.emit(&HostObserver::written, Id, By);
  eraseAll(Id);
}

void HostMemory::eraseAll(ObjectId Id) {
  noteUse(Id, true);
  Now.eraseCells(Id, -ToTheEnd, 2 * ToTheEnd);
  Now.write(Id).Version = 0;
}

void HostMemory::markPerhapsWritten(ObjectId Id) {
  bool IsTrusted = Inputs.scenario() && Inputs.scenario()->TrustsUnseenCode &&
                   (isPageable(Now.object(Id)->Kind) ||
                    Now.object(Id)->Kind == Storage::Foreign);
  llvm::SmallVector<Cell> Kept(Now.read(Id).Cells);
  eraseAll(Id);
  for (Cell &C : Kept) {
    if ((C.Held.Kind == ValueKind::Pointer && !IsTrusted) || !C.Held.Bits)
      continue;
    if (!IsTrusted)
      C.Held.Symbol = Names.choice(
          C.Held.Symbol, 0, Names[C.Held.Symbol].Origins | FromImprecision);
    Now.write(Id).Cells.push_back(std::move(C));
  }
  Now.spend(Kept.size());
}

ObjectSet HostMemory::dueFor(const Sweep &Last) {
  if (std::pair Running(Others.running(), Others.areConcurrent());
      Running != Sweeps.Threads)
    Sweeps = {.Threads = Running};
  ExposedUsedAt = Now.steps();
  return Pointers.exposedSince(Last);
}

void HostMemory::readEscaped() {
  for (ObjectId Id : dueFor(Sweeps.Read)) {
    noteUse(Id, false);
    consumeCopies(Id);
  }
  Sweeps.Read = Pointers.upToDate();
}

void HostMemory::writeEscaped(Side By) {
  Seen.GlobalsAreStale |= By != Side::Device && !Now.doubts(Doubt::FailedCall);
  Sweep &Last = Sweeps.Written[size_t(By)];
  for (ObjectId Id : dueFor(Last)) {
    const Object &O = *Now.object(Id);
    // Each iteration of a loop may leave one more freed buffer behind.
    if (!canWrite(By, O.Kind) || isConstant(O, AST) || O.IsReadOnly ||
        Now.read(Id).Life == Liveness::Freed)
      continue;
    // Making it unknown twice over, with nothing between, would add nothing.
    if (Now.read(Id).IsUnobserved) {
      noteUse(Id, true);
      continue;
    }
    markPerhapsWritten(Id);
    Now.write(Id).IsUnobserved = true;
  }
  Last = Pointers.upToDate();
}

void HostMemory::readEverything() {
  AllUsedAt = Now.steps();
  for (ObjectId Id : Now.memory().differences(AllRead))
    if (Now.object(Id))
      consumeCopies(Id);
  AllRead = Now.memory();
}

void HostMemory::meetOtherThreads() {
  if (Seen.isEverything() && !Others.areConcurrent() && !Seen.HasLentCode)
    return;
  // What others do before this point comes later in our run.
  if (Others.running())
    Seen.lose();
  readEscaped();
  writeEscaped(Side::Either);
}

bool HostMemory::isContended(ObjectId Id) {
  noteUse(Id, false);
  const Object *O = Now.object(Id);
  return !O || O->Volatile || O->Kind == Storage::Managed ||
         (Others.areConcurrent() && Pointers.isExposed(Id));
}

} // namespace cudamem
