#include "analysis/host/OptionalInputs.h"

#include "analysis/facts/Budgets.h"

namespace cudamem {

void OptionalInputs::read(SymbolId Input) {
  if (!Read.insert(Input).second) {
    // Paths that skipped its checks use it too.
    if (auto *Left = Passed.find(Input); Left != Passed.end())
      Left->second.clear();
  } else if (const PathFact *Fact = Now.facts()) {
    Branch &Taken = Branches[Fact];
    Taken.Fact = Fact;
    Taken.Inputs.push_back(Input);
  }
}

OptionalInputs::Checks OptionalInputs::checksOn(SymbolId Input,
                                                const PathFact *Newest,
                                                const PathFact *AtRead) const {
  Checks Found;
  for (const PathFact *Fact = Newest; Fact != AtRead; Fact = Fact->Older.get())
    if (Fact->Certain && Names.ancestors(Fact->Symbol).contains(Input))
      Found.emplace_back(Fact->Symbol, Fact->Bits);
  return Found;
}

void OptionalInputs::forgot(const PathFact *Newest, const PathFact *Kept) {
  unsigned Searched = 0;
  for (const PathFact *Fact = Newest;
       Fact && Fact != Kept && Searched++ < budget::MaxFactsSearched;
       Fact = Fact->Older.get()) {
    auto Left = Branches.find(Fact);
    if (Left == Branches.end())
      continue;
    for (SymbolId Input : Left->second.Inputs) {
      Checks Own = checksOn(Input, Newest, Fact);
      // A branch may have several ways out.
      llvm::erase_if(Passed.try_emplace(Input, Own).first->second,
                     [&](Check C) { return !llvm::is_contained(Own, C); });
    }
  }
}

} // namespace cudamem
