#include "analysis/host/PointsTo.h"

namespace cudamem {

ObjectId PointsTo::soleObject(const Value &Address) const {
  const Object *O = Now.objectAt(Address);
  return O && !O->Ignored && !Address.Unknown ? objectOf(Address.Bits) : 0;
}

void PointsTo::addTargets(const Value &Pointer, ObjectSet &Out) const {
  ObjectId Id = objectOf(Pointer.Bits);
  const Object *O = Now.object(Id);
  if (O && O->Kind == Storage::Alias)
    Out.insert_range(Leads.at(Id));
  else if (O)
    Out.insert(Id);
  else if (Pointer.Bits || Pointer.Symbol || Pointer.Unknown)
    Out.insert(External);
}

ObjectSet PointsTo::targetsOf(const Value &Pointer) const {
  ObjectSet Targets;
  addTargets(Pointer, Targets);
  return Targets;
}

void PointsTo::addPointees(ObjectId Id, ObjectSet &Out) const {
  for (const Cell &C : Now.read(Id).Cells)
    if (C.Held.Kind == ValueKind::Pointer)
      addTargets(C.Held, Out);
  if (auto Given = Leads.find(Id); Given != Leads.end())
    Out.insert_range(Given->second);
}

void PointsTo::closeOver(ObjectSet &Set) {
  for (size_t Next = 0; Next < Set.size(); ++Next)
    addPointees(Set[Next], Set);
  Now.spend(Set.size());
}

void PointsTo::addReachedFrom(int64_t Address, int64_t Bytes, ObjectSet &Out) {
  ObjectId Id = objectOf(Address);
  for (const Cell &C : Now.read(Id).overlapping(offsetOf(Address), Bytes))
    if (C.Held.Kind == ValueKind::Pointer)
      addTargets(C.Held, Out);
  // We do not know which field the pointers that it came with are in.
  if (auto Given = Leads.find(Id);
      Given != Leads.end() &&
      (Bytes > PointerType.Bytes || !Now.readCell(Address, PointerType)))
    Out.insert_range(Given->second);
  closeOver(Out);
}

ObjectId PointsTo::addAlias(const ObjectSet &Targets) {
  ObjectId Alias = Now.addObject({.Kind = Storage::Alias, .Ignored = true});
  Leads[Alias].assign(Targets.begin(), Targets.end());
  return Alias;
}

void PointsTo::escape(ObjectId Id) {
  if (Object *O = Now.object(Id))
    O->Escaped = true;
  expose(Id);
}

void PointsTo::escape(const Value &Pointer) {
  if (Pointer.Kind == ValueKind::Pointer)
    for (ObjectId Id : targetsOf(Pointer))
      escape(Id);
}

void PointsTo::retain(ObjectId Id) {
  if (Object *O = Now.object(Id))
    O->Volatile = true;
  escape(Id);
}

void PointsTo::expose(ObjectId Id) {
  Object *O = Now.object(Id);
  if (!O || O->Ignored || std::exchange(O->IsExposed, true))
    return;
  Exposures.push_back(Id);
  // Copies of less get no warning.
  constexpr int64_t LargeBytes = 4096;
  ExposesBuffers |= O->Kind <= Storage::Static ? O->Bytes >= LargeBytes
                                               : O->Kind != Storage::Foreign;
}

bool PointsTo::isMarked(ObjectId Id) const {
  const Object *O = Now.object(Id);
  return O && O->IsExposed;
}

void PointsTo::followPointers() {
  auto Follow = [&](ObjectId Id) {
    ObjectSet Pointees;
    if (isMarked(Id))
      addPointees(Id, Pointees);
    for (ObjectId Pointee : Pointees)
      expose(Pointee);
  };
  llvm::for_each(Now.memory().differences(Followed.Seen), Follow);
  for (size_t Next = Followed.Exposures; Next < Exposures.size(); ++Next)
    Follow(Exposures[Next]);
  Followed = upToDate();
}

bool PointsTo::isExposed(ObjectId Id) {
  followPointers();
  return isMarked(Id);
}

std::vector<ObjectId> PointsTo::exposed() {
  followPointers();
  std::vector<ObjectId> Found = Exposures;
  llvm::erase_if(Found, [&](ObjectId Id) { return !isMarked(Id); });
  return Found;
}

ObjectSet PointsTo::exposedSince(const Sweep &Last) {
  followPointers();
  ObjectSet Found;
  Found.insert_range(Now.memory().differences(Last.Seen));
  Found.insert_range(llvm::drop_begin(Exposures, Last.Exposures));
  Found.remove_if([&](ObjectId Id) { return !isMarked(Id); });
  Now.spend(Found.size());
  return Found;
}

} // namespace cudamem
