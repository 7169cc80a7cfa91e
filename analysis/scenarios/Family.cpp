#include "analysis/scenarios/Family.h"

#include "analysis/facts/Budgets.h"
#include "analysis/hardware/Target.h"

namespace cudamem {

namespace {

constexpr int64_t UsualBlock = 256;
/// Checks on sizes seldom ask for more.
constexpr int64_t LargestRepair = 1 << 24;

/// As large as it can be while the product of a site's sizes fits an `int`.
int64_t roundSize(int Sizes) {
  return Sizes <= 2 ? 1024 : Sizes == 3 ? 512 : Sizes <= 5 ? 128 : 64;
}

bool isInRange(const InputRange &Range, int64_t Value) {
  return Value >= Range.Lowest && Value <= Range.Highest &&
         Value % Range.Multiple == 0;
}

Valuation usualValues(const InputGraph &Graph) {
  int Most = 0;
  for (const SiteInputs &Site : llvm::make_second_range(Graph.Asked.Sites))
    Most = std::max(Most, std::popcount(Site.All));
  int64_t Size = roundSize(Most);
  Valuation Values;
  for (const Variable &V : Graph.Variables) {
    int64_t Wanted = V.IsExponent  ? llvm::Log2_64(Size)
                     : !V.IsSize   ? 1
                     : V.SetsBlock ? std::min(Size, UsualBlock)
                                   : Size;
    const auto &[Lowest, Highest, Multiple] = V.Range;
    Values.push_back(std::min<int64_t>(
        llvm::alignTo(std::max(Wanted, Lowest), Multiple), Highest));
  }
  return Values;
}

InputSet shapeInputs(const SiteInputs &Site) {
  return Site.grid() | Site.Block | Site.SharedBytes;
}
} // namespace

Family::Family(const InputGraph &Graph, std::vector<const Demand *> &Open,
               uint64_t &Steps)
    : Graph(Graph), Steps(Steps), Round(usualValues(Graph)) {
  add(*Open.front());
  Open.erase(Open.begin());
  repair();
  if (!isFeasible())
    return;
  llvm::erase_if(Open, [&](const Demand *Other) {
    bool IsReached = llvm::none_of(Other->Conditions, [&](const Condition &C) {
      return !Listed.contains({C.Symbol, C.Bits}) && fails(C, Round);
    });
    if (IsReached)
      add(*Other);
    return IsReached;
  });
  repair();
}

void Family::add(const Demand &Member) {
  Members.push_back(&Member);
  for (const Condition &Holds : Member.Conditions)
    if (Listed.insert({Holds.Symbol, Holds.Bits}).second)
      Conditions.push_back(Holds);
  for (auto [Index, V] : llvm::enumerate(Graph.Variables))
    if (V.Range.Lowest < V.Range.Highest)
      Sizes |= Graph.Asked.at(Member.Where).All & InputSet(1) << Index;
}

std::optional<int64_t> Family::valueOf(const Symbol::Operand &Number,
                                       const Valuation &Values,
                                       bool MayGuess) const {
  if (!Number.Id)
    return Number.Bits;
  Value Result = Graph.Names.evaluate(
      Number.Id,
      [&](SymbolId Id) {
        ++Steps;
        auto Known = Graph.IndexOf.find(Id);
        return Known == Graph.IndexOf.end() ||
                       Graph.Variables[Known->second].Type.Kind ==
                           ValueKind::Real
                   ? std::nullopt
                   : std::optional(Values[Known->second]);
      },
      MayGuess);
  return Result.Unknown ? std::nullopt : std::optional(Result.Bits);
}

bool Family::fails(const Condition &Holds, const Valuation &Values) const {
  return guess({Holds.Symbol}, Values).value_or(Holds.Bits) != Holds.Bits;
}

bool Family::breaksLimit(const Demand &Launch, const Valuation &Values) const {
  if (!Launch.Kernel)
    return false;
  double Threads = 1;
  for (auto [Grid, Block, Most] :
       llvm::zip(Launch.Grid, Launch.Block, MaxGrid)) {
    int64_t Blocks = valueOf(Grid, Values, false).value_or(1);
    if (Blocks < 1 || Blocks > Most)
      return true;
    Threads *= valueOf(Block, Values, false).value_or(1);
  }
  return Threads < 1 || Threads > MaxBlockThreads ||
         (Launch.SharedBytes.Id &&
          uint64_t(valueOf(Launch.SharedBytes, Values, false).value_or(0)) >
              DefaultSharedLimit);
}

unsigned Family::faults(const Valuation &Values, InputSet Changed) const {
  // No number of broken limits is worth one failed check.
  unsigned Count = 0;
  for (const Condition &Holds : Conditions)
    if ((Holds.Inputs & Changed) && fails(Holds, Values))
      Count += Members.size() + 1;
  for (const Demand *Member : Members)
    Count += (shapeInputs(Graph.Asked.at(Member->Where)) & Changed) &&
             breaksLimit(*Member, Values);
  return Count;
}

bool Family::accepts(const Valuation &Values) const {
  for (auto [V, Value] : llvm::zip(Graph.Variables, Values))
    if (!isInRange(V.Range, Value))
      return false;
  return llvm::none_of(Conditions,
                       [&](const Condition &C) { return fails(C, Values); });
}

bool Family::launches(const Valuation &Values) const {
  return accepts(Values) && llvm::none_of(Members, [&](const Demand *Member) {
           return breaksLimit(*Member, Values) && !breaksLimit(*Member, Round);
         });
}

bool Family::improve(InputSet Inputs, llvm::ArrayRef<int64_t> Hints) {
  auto Try = [&](auto ValueFor) {
    for (auto [Index, V] : llvm::enumerate(Graph.Variables)) {
      Valuation Other = Round;
      Other[Index] = ValueFor(Round[Index]);
      InputSet Changed = InputSet(1) << Index;
      if ((Inputs & Changed) && Other[Index] > 0 &&
          isInRange(V.Range, Other[Index]) &&
          faults(Other, Changed) < faults(Round, Changed)) {
        Round = std::move(Other);
        return true;
      }
    }
    return false;
  };
  for (int64_t Factor = 2; Factor <= LargestRepair; Factor *= 2)
    if (Try([&](int64_t Old) { return Old / Factor; }) || Try([&](int64_t Old) {
          return Old <= LargestRepair / Factor ? Old * Factor : 0;
        }))
      return true;
  return llvm::any_of(Hints, [&](int64_t Hint) {
    return Try([&](int64_t) { return Hint; }) || Try([&](int64_t Old) {
             return Hint > 0 ? int64_t(llvm::alignTo(Old, Hint)) : 0;
           });
  });
}

bool Family::repairOnce() {
  for (const Condition &Holds : Conditions) {
    if (!fails(Holds, Round))
      continue;
    // An input may have to equal, or be a multiple of, some part of the test.
    llvm::SmallSetVector<int64_t, 8> Hints;
    Hints.insert(Holds.Bits);
    for (SymbolId Id : Graph.Names.ancestors(Holds.Symbol))
      for (const auto &Part : {Graph.Names[Id].Left, Graph.Names[Id].Right})
        if (auto Number = guess(Part, Round);
            Number && Hints.size() < budget::MaxNamedValues)
          Hints.insert_range(
              std::array<int64_t, 2>{*Number, int64_t(uint64_t(*Number) + 1)});
    return improve(Holds.Inputs, Hints.getArrayRef());
  }
  return llvm::any_of(Members, [&](const Demand *Member) {
    return breaksLimit(*Member, Round) &&
           improve(shapeInputs(Graph.Asked.at(Member->Where)), {});
  });
}

void Family::repair() {
  for (unsigned Count = 0; Count < budget::MaxRepairs &&
                           Steps < budget::ScenarioSteps && repairOnce();)
    ++Count;
}

} // namespace cudamem
