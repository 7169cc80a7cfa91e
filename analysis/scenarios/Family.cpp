#include "analysis/scenarios/Family.h"

#include "analysis/facts/Budgets.h"
#include "analysis/hardware/Target.h"

namespace cudamem {

namespace {

constexpr int64_t UsualBlock = 256;
/// Two show buffers that take turns.
constexpr int64_t UsualSteps = 2;
/// No block takes so many times more items than a round size has.
constexpr int64_t MostFilling = 64;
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
    int64_t Wanted = V.IsExponent    ? llvm::Log2_64(Size)
                     : V.CountsSteps ? UsualSteps
                     : !V.IsSize     ? 1
                     : V.SetsBlock   ? std::min(Size, UsualBlock)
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
  // One site's checks must not keep the odd sizes from another.
  InputSet Held = heldRound(*Members.front(), ~InputSet(0));
  llvm::erase_if(Open, [&](const Demand *Other) {
    bool IsReached = llvm::none_of(Other->Conditions, [&](const Condition &C) {
      return !Listed.contains({C.Symbol, C.Bits}) && fails(C, Round);
    });
    InputSet Own = Graph.Asked.at(Other->Where).All;
    IsReached =
        IsReached && heldRound(*Other, Own | Sizes) == (Held & (Own | Sizes));
    if (IsReached)
      add(*Other);
    return IsReached;
  });
  repair();
  fillLastBlocks();
}

InputSet Family::heldRound(const Demand &Site, InputSet Inputs) const {
  InputSet Held = 0;
  Valuation Values = Round;
  for (const Condition &Holds : Site.Conditions)
    for (size_t Index : indicesOf(Holds.Inputs & Inputs & ~Held)) {
      ++Values[Index];
      Held |= InputSet(Graph.Variables[Index].IsSize && fails(Holds, Values))
              << Index;
      --Values[Index];
    }
  return Held;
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

std::optional<int64_t> Family::guess(const Symbol::Operand &Number,
                                     const Valuation &Values,
                                     Unknowns::Guess Takes) const {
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
      Takes);
  return Result.Unknown ? std::nullopt : std::optional(Result.Bits);
}

bool Family::fails(const Condition &Holds, const Valuation &Values) const {
  return guess({Holds.Symbol}, Values).value_or(Holds.Bits) != Holds.Bits;
}

bool Family::breaksLimit(const Demand &Launch, const Valuation &Values) const {
  using enum Unknowns::Guess;
  if (!Launch.Kernel)
    return false;
  // Where paths met, one may have clamped the input that we would guess.
  bool MayBeClamped = llvm::any_of(
      indicesOf(Graph.Asked.at(Launch.Where).Block),
      [&](size_t Index) { return Graph.Variables[Index].hasUpperBound(); });
  double Threads = 1;
  for (auto [Grid, Block, Most] :
       llvm::zip(Launch.Grid, Launch.Block, MaxGrid)) {
    if (guess(Grid, Values).value_or(1) < 1 ||
        guess(Grid, Values, Nothing).value_or(1) > Most)
      return true;
    Threads *=
        guess(Block, Values, MayBeClamped ? Nothing : Choices).value_or(1);
  }
  return Threads < 1 || Threads > MaxBlockThreads ||
         (Launch.SharedBytes.Id &&
          uint64_t(guess(Launch.SharedBytes, Values, Nothing).value_or(0)) >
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

bool Family::isCappedAlone(Valuation Values, size_t Index) const {
  Values[Index] *= 2;
  return Values[Index] > Graph.Variables[Index].Range.Highest ||
         llvm::any_of(Conditions, [&](const Condition &Holds) {
           return Holds.Inputs == InputSet(1) << Index && fails(Holds, Values);
         });
}

bool Family::launches(const Valuation &Values) const {
  return accepts(Values) && llvm::none_of(Members, [&](const Demand *Member) {
           return breaksLimit(*Member, Values) && !breaksLimit(*Member, Round);
         });
}

bool Family::improve(InputSet Inputs, llvm::ArrayRef<int64_t> Hints) {
  auto TryOn = [&](InputSet Changed, auto ValueFor) {
    Valuation Other = Round;
    for (size_t Index : indicesOf(Changed)) {
      Other[Index] = ValueFor(Round[Index]);
      if (Other[Index] <= 0 ||
          !isInRange(Graph.Variables[Index].Range, Other[Index]))
        return false;
    }
    bool IsBetter = faults(Other, Changed) < faults(Round, Changed);
    if (IsBetter)
      Round = std::move(Other);
    return IsBetter;
  };
  // Changing all keeps them alike, as callers' sizes tend to be.
  auto Try = [&](auto ValueFor) {
    return (std::popcount(Inputs) > 1 && TryOn(Inputs, ValueFor)) ||
           llvm::any_of(indicesOf(Inputs), [&](size_t Index) {
             return TryOn(InputSet(1) << Index, ValueFor);
           });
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
    InputSet Inputs = shapeInputs(Graph.Asked.at(Member->Where));
    Valuation Next = Round;
    for (size_t Index : indicesOf(Inputs))
      ++Next[Index];
    // A launch that fails for the round size alone is a fault to be shown.
    return breaksLimit(*Member, Round) && breaksLimit(*Member, Next) &&
           improve(Inputs, {});
  });
}

void Family::fillLastBlocks() {
  for (const Demand *Member : Members)
    for (SiteInputs Site = Graph.Asked.at(Member->Where);
         auto [Blocks, Inputs] : llvm::zip(Member->Grid, Site.Grid))
      for (size_t Index : indicesOf(Inputs & Sizes)) {
        Valuation Other = Round;
        std::optional<int64_t> Before = guess(Blocks, Round);
        int64_t Low = Round[Index], High = Low * MostFilling;
        auto Grows = [&](int64_t Value) {
          Other[Index] = Value;
          return guess(Blocks, Other) > Before;
        };
        if (!Before || Graph.Variables[Index].SetsBlock || Grows(Low + 1) ||
            !Grows(High))
          continue;
        while (High - Low > 1)
          (Grows((Low + High) / 2) ? High : Low) = (Low + High) / 2;
        Other[Index] = Low;
        // A grid that is rounded down grows just after an odd size.
        if (Low % 2 == 0 && launches(Other))
          Round = std::move(Other);
      }
}

void Family::repair() {
  for (unsigned Count = 0; Count < budget::MaxRepairs &&
                           Steps < budget::ScenarioSteps && repairOnce();)
    ++Count;
}

} // namespace cudamem
