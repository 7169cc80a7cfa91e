#include "analysis/interpreter/State.h"

#include "analysis/facts/Budgets.h"

namespace cudamem {

const PathFact *factAbout(SymbolId Symbol, const PathFact *Newest) {
  unsigned Searched = 0;
  for (const PathFact *Fact = Newest;
       Fact && Searched++ < budget::MaxFactsSearched; Fact = Fact->Older.get())
    if (Fact->Symbol == Symbol)
      return Fact;
  return nullptr;
}

ObjectId State::pushLocal(const clang::NamedDecl *Name, int64_t Bytes) {
  ObjectId Id = Objects.push(
      {.Declaration = Name, .Bytes = Bytes, .Owners = Current.Active});
  Current.Held.popTo(Id - 1);
  return Id;
}

ObjectId State::addZeroedRecord() {
  ContentsPtr Blank = new Contents;
  Blank->RestIsZero = true;
  return Objects.add({.Kind = Storage::Abstract, .Initial = Blank});
}

void State::start(LaneMask Lanes) {
  Present = Lanes;
  Current = {};
  Current.Active = Spent ? 0 : Lanes;
}

bool State::setDoubt(Doubt Which, bool Holds) {
  bool Held = doubts(Which);
  Current.Doubted.Reasons.set(Which, Holds);
  return Held;
}

void State::takeUnlikelyBranch(StandInSet Contradicted) {
  ++Current.Doubted.UnlikelyBranches;
  Current.Doubted.Contradicted |= Contradicted;
}

void State::reconverge(const PathDoubt &AtEntry) {
  DoubtSet Lasting = Current.Doubted.Reasons;
  for (Doubt Ended : {Doubt::Data, Doubt::FailedCall})
    Lasting.set(Ended, AtEntry.Reasons.has(Ended));
  Current.Doubted = {AtEntry.UnlikelyBranches, AtEntry.Contradicted, Lasting};
  Current.GivesUp = false;
}

void State::addFact(SymbolId Symbol, int64_t Bits, bool Certain,
                    OriginSet Origins) {
  auto *Fact = new PathFact;
  const PathFact *Older = facts();
  Fact->Symbol = Symbol;
  Fact->Bits = Bits;
  Fact->Certain = Certain;
  Fact->Depth = Older ? Older->Depth + 1 : 1;
  Fact->Mentions = Origins | (Older ? Older->Mentions : 0);
  Fact->Older = std::move(Current.Facts);
  Current.Facts = Fact;
}

} // namespace cudamem
