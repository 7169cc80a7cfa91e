#include "analysis/scenarios/Variations.h"

#include "analysis/facts/Budgets.h"
#include "analysis/hardware/Target.h"

namespace cudamem {

namespace {

/// More than any block has threads, or 4-byte items of default shared memory.
constexpr int64_t LargeSize = 1 << 14;
/// More than most offsets and thresholds in programs.
constexpr int64_t HugeSize = 1 << 22;
/// With less, a stencil's border or a window may rightly leave nothing to do.
constexpr int64_t LeastWork = 15;

/// Gives the input the first of \p Candidates for which \p Allows holds.
template <class Predicate>
bool choose(Valuation &Values, size_t Index, llvm::ArrayRef<int64_t> Candidates,
            Predicate Allows) {
  int64_t Old = Values[Index];
  for (int64_t Candidate : Candidates) {
    Values[Index] = Candidate;
    if (Allows(Values))
      return true;
  }
  Values[Index] = Old;
  return false;
}

std::vector<int64_t> powersOfTwo(int64_t First, int64_t Last) {
  std::vector<int64_t> Powers;
  for (int64_t Power = First; Power <= Last; Power *= 2)
    Powers.push_back(Power);
  return Powers;
}

/// \p Wanted, and then the powers of 2 from there up to \p Old.
std::vector<int64_t> towards(int64_t Wanted, int64_t Old) {
  std::vector<int64_t> Values =
      powersOfTwo(std::max<int64_t>(Wanted, 1), Old / 2);
  Values.insert(Values.begin(), Wanted);
  return Values;
}

/// The inputs that a block or its shared memory may rest on.
InputSet blockChoosers(const Family &Of) {
  InputSet Choosers = 0;
  for (const Demand *Member : Of.members()) {
    SiteInputs Site = Of.graph().Asked.at(Member->Where);
    Choosers |= Site.Block | Site.SharedBytes;
    // A branch on one may pick among constants.
    if (Site.ChoosesBlock || (Member->SharedBytes.Id && !Site.SharedBytes))
      for (auto [Index, V] : llvm::enumerate(Of.graph().Variables))
        if (Index != Of.graph().Count &&
            (!V.Cases.empty() || V.hasUpperBound()))
          Choosers |= InputSet(1) << Index;
  }
  return Choosers;
}

InputSet withoutBlocks(const Family &Of, InputSet Inputs) {
  for (auto [Index, V] : llvm::enumerate(Of.graph().Variables))
    Inputs &= ~(InputSet(V.SetsBlock) << Index);
  return Inputs;
}

std::vector<Scenario> ifNew(const Family &Of, Scenario Made) {
  if (Made.Values == Of.round())
    return {};
  return {std::move(Made)};
}

/// The largest value of the input for which there are no \p Blocks.
std::optional<Valuation> largestEmpty(const Family &Of, size_t Index,
                                      const Symbol::Operand &Blocks) {
  Valuation Values = Of.round();
  auto IsEmpty = [&](int64_t Value) {
    Values[Index] = Value;
    return Of.guess(Blocks, Values, Unknowns::Guess::Anything) == 0;
  };
  int64_t Low = LeastWork, High = Values[Index];
  if (High <= Low || !IsEmpty(Low) || IsEmpty(High))
    return std::nullopt;
  while (High - Low > 1)
    (IsEmpty((Low + High) / 2) ? Low : High) = (Low + High) / 2;
  if (!choose(Values, Index, {Low, int64_t(std::bit_floor<uint64_t>(Low))},
              [&](const Valuation &Other) { return Of.accepts(Other); }))
    return std::nullopt;
  return Values;
}

/// The least value of the input at which \p Size passes \p Limit.
std::optional<Valuation>
leastPast(const Family &Of, Valuation Values, size_t Index, int64_t Limit,
          llvm::function_ref<double(const Valuation &)> Size) {
  auto Passes = [&](int64_t Value) {
    Values[Index] = Value;
    return Size(Values) > Limit;
  };
  int64_t Low = Values[Index], High = Low;
  if (Low < 1 || Passes(Low))
    return std::nullopt;
  while (!Passes(High)) {
    if (High > std::min<int64_t>(Of.graph().Variables[Index].Range.Highest,
                                 INT32_MAX) /
                   2)
      return std::nullopt;
    Low = std::exchange(High, High * 2);
  }
  int64_t Power = High;
  while (High - Low > 1)
    (Passes((Low + High) / 2) ? High : Low) = (Low + High) / 2;
  if (!choose(Values, Index, {High, Power},
              [&](const Valuation &Other) { return Of.accepts(Other); }))
    return std::nullopt;
  return Values;
}
} // namespace

Valuation smallest(const Family &Of, Valuation Values, InputSet Inputs,
                   bool MustLaunch) {
  for (size_t Index : indicesOf(Inputs)) {
    std::vector<int64_t> Candidates =
        towards(std::max<int64_t>(Of.graph().Variables[Index].Range.Lowest, 1),
                Values[Index]);
    choose(Values, Index, Candidates, [&](const Valuation &Other) {
      return MustLaunch ? Of.launches(Other) : Of.accepts(Other);
    });
  }
  return Values;
}

std::vector<Scenario> raggedScenarios(const Family &Of) {
  Valuation Values = Of.round();
  for (size_t Index : indicesOf(withoutBlocks(Of, Of.sizes()))) {
    int64_t Old = Values[Index];
    std::vector<int64_t> Candidates{Old +
                                    Of.graph().Variables[Index].Range.Multiple};
    for (int64_t Base : {Old, Old / 2})
      for (int64_t Step : powersOfTwo(1, Base / 2))
        Candidates.push_back(Base + Step);
    // The least step counts for more than the size.
    llvm::stable_sort(Candidates, [](int64_t A, int64_t B) {
      return std::countr_zero<uint64_t>(A) < std::countr_zero<uint64_t>(B);
    });
    choose(Values, Index, Candidates,
           [&](const Valuation &Other) { return Of.launches(Other); });
  }
  return ifNew(Of, {Scenario::Ragged, 0, Values});
}

std::vector<Scenario> smallScenarios(const Family &Of) {
  if (llvm::none_of(Of.members(),
                    [](const Demand *Member) { return Member->Block[0].Id; }))
    return {};
  return ifNew(
      Of, {Scenario::Small, 0,
           smallest(Of, Of.round(), withoutBlocks(Of, Of.sizes()), false)});
}

std::vector<Scenario> largeScenarios(const Family &Of) {
  auto Accepts = [&](const Valuation &Other) { return Of.accepts(Other); };
  Scenario Large{Scenario::Large, 0, Of.round()};
  InputSet Choosers = blockChoosers(Of), Unbounded = 0;
  for (size_t Index : indicesOf(Choosers | Of.sizes())) {
    const Variable &V = Of.graph().Variables[Index];
    if (!V.hasUpperBound() && !(V.IsSize && isIn(Choosers, Index)))
      continue;
    std::vector<int64_t> Candidates = powersOfTwo(1, LargeSize);
    Candidates.push_back(std::min(V.Range.Highest, LargeSize));
    for (int64_t Bound : V.Bounds)
      if (Bound < LargeSize)
        llvm::append_values(Candidates, Bound, Bound - 1);
    llvm::sort(Candidates, std::greater());
    choose(Large.Values, Index, Candidates, Accepts);
    if (Large.Values[Index] < LargeSize &&
        Of.isCappedAlone(Large.Values, Index))
      Large.AtNamedValue |= InputSet(1) << Index;
    else if (isIn(Choosers, Index))
      Unbounded |= InputSet(1) << Index;
    else
      Large.Values[Index] = Of.round()[Index];
  }
  std::vector<Scenario> Made;
  if (Large.AtNamedValue || Unbounded)
    Made.push_back(Large);
  Scenario Larger{Scenario::Larger, 0, Large.Values};
  for (size_t Index : indicesOf(Unbounded))
    choose(Larger.Values, Index, {2 * LargeSize}, Accepts);
  if (Larger.Values != Large.Values)
    Made.push_back(std::move(Larger));
  return Made;
}

std::vector<Scenario> namedScenarios(const Family &Of) {
  std::vector<Scenario> Made;
  auto Add = [&](Valuation Values, InputSet Named) {
    if (Of.accepts(Values) && Made.size() < budget::MaxNamedValues)
      Made.push_back({Scenario::Named, 0, std::move(Values), Named});
  };
  if (InputSet Ranged = Of.graph().Asked.Ranged)
    for (auto End : {&InputRange::Lowest, &InputRange::Highest}) {
      Valuation Values = Of.round();
      for (size_t Index : indicesOf(Ranged))
        Values[Index] = Of.graph().Variables[Index].Range.*End;
      Add(std::move(Values), Ranged);
    }
  for (size_t Index : indicesOf(blockChoosers(Of)))
    for (int64_t Case : Of.graph().Variables[Index].Cases) {
      Valuation Values = Of.round();
      Values[Index] = Case;
      // A size is compared with 0 to refuse it.
      if (Case || !Of.graph().Variables[Index].IsSize)
        Add(std::move(Values), InputSet(1) << Index);
    }
  return Made;
}

std::vector<Scenario> scenariosPastLimits(const Family &Of) {
  llvm::SetVector<Valuation, std::vector<Valuation>, std::set<Valuation>> Found;
  for (const Demand *Member : Of.members()) {
    SiteInputs Site = Of.graph().Asked.at(Member->Where);
    auto Search = [&](InputSet Inputs, int64_t Limit,
                      llvm::ArrayRef<Symbol::Operand> Factors) {
      auto Size = [&](const Valuation &Values) {
        double Product = 1;
        for (const Symbol::Operand &Factor : Factors)
          Product *=
              Of.guess(Factor, Values, Unknowns::Guess::Anything).value_or(1);
        return Product;
      };
      for (size_t Index : indicesOf(Inputs & Of.sizes()))
        if (auto Values = leastPast(Of, Of.round(), Index, Limit, Size)) {
          // Where the formula rests on a stand-in, it is safer to go well past.
          Valuation Further = *Values;
          Further[Index] = std::bit_ceil<uint64_t>(Further[Index]) * 4;
          bool IsRough = llvm::any_of(Factors, [&](const auto &Factor) {
            return !Of.guess(Factor, Further);
          });
          Found.insert(IsRough && Of.accepts(Further) ? Further : *Values);
          break;
        }
    };
    Search(Site.Grid[1], MaxGrid[1], Member->Grid[1]);
    Search(Site.Grid[2], MaxGrid[2], Member->Grid[2]);
    Search(Site.Block, MaxBlockThreads, Member->Block);
    for (auto [Blocks, Inputs] : llvm::zip(Member->Grid, Site.Grid))
      for (size_t Index : indicesOf(withoutBlocks(Of, Inputs & Of.sizes())))
        if (std::optional<Valuation> Values = largestEmpty(Of, Index, Blocks))
          Found.insert(*Values);
  }
  std::vector<Scenario> Made;
  for (const Valuation &Values : Found)
    Made.push_back({Scenario::PastLimit, 0, Values});
  return Made;
}

std::vector<Scenario> challenges(const Family &Of, const Valuation &Failing,
                                 InputSet Inputs, InputSet OfBuffer,
                                 bool TriesTiny) {
  std::vector<Scenario> Made;
  std::set<Valuation> Seen{Failing};
  // What sizes other buffers is meant to be more than 1, and this one's size
  // may have left it out.
  auto LeastOf = [&](size_t Index) -> int64_t {
    return OfBuffer && !isIn(OfBuffer, Index) &&
                   Of.graph().Variables[Index].SizesBuffer
               ? 2
               : 0;
  };
  // Each input takes the value if it can, so that one check stops no other.
  auto Add = [&](InputSet Chosen, auto ValueFor, Valuation Values) {
    for (size_t Index : indicesOf(Chosen))
      choose(Values, Index,
             towards(std::max(ValueFor(Failing[Index]), LeastOf(Index)),
                     Failing[Index]),
             [&](const Valuation &Other) { return Of.accepts(Other); });
    if (Seen.insert(Values).second)
      Made.push_back({Scenario::Challenge, 0, std::move(Values)});
  };
  auto Set = [&](InputSet Chosen, int64_t Value) {
    Add(
        Chosen, [&](int64_t Old) { return TriesTiny ? Value : Old / 2; },
        Failing);
  };
  // Any of them may be a stride, radius, offset or mode.
  for (int64_t Small : {1, 0, 2})
    Set(Inputs & ~OfBuffer, Small);
  bool TriesSubsets = std::popcount(Inputs) <= budget::MaxInputsInSubsets;
  for (int64_t Small : {1, 2})
    for (InputSet Part = Inputs; Part;
         Part = TriesSubsets ? (Part - 1) & Inputs : 0)
      Set(Part, Small);
  Add(Inputs, [](int64_t Old) { return Old / 4; }, Failing);
  Add(Inputs, [](int64_t Old) { return Old * 4; }, Failing);
  // The buffer may be meant to hold what the other inputs ask for.
  if (Inputs & ~OfBuffer)
    Add(Inputs & OfBuffer, [](int64_t Old) { return Old * 16; }, Failing);
  Valuation Least = TriesTiny ? smallest(Of, Failing, Inputs, true) : Failing;
  for (size_t Index : indicesOf(Inputs))
    if (Least[Index] < LeastOf(Index))
      choose(Least, Index, {LeastOf(Index), Failing[Index]},
             [&](const Valuation &Other) { return Of.accepts(Other); });
  for (size_t Index : indicesOf(Inputs)) {
    InputSet One = InputSet(1) << Index;
    Set(One, 1);
    Set(One & ~OfBuffer, 0);
    Set(Inputs & ~One, 1);
    // It may be a size that has to be huge.
    Add(One, [](int64_t) { return HugeSize; }, Least);
  }
  return Made;
}

Valuation doubled(const Family &Of) {
  Valuation Values = Of.round();
  for (size_t Index : indicesOf(withoutBlocks(Of, Of.sizes())))
    if (const Variable &V = Of.graph().Variables[Index];
        !V.IsExponent && !V.IsMargin)
      choose(Values, Index, {Values[Index] * 2},
             [&](const Valuation &Other) { return Of.launches(Other); });
  return Values;
}

std::optional<Valuation> scaled(const Family &Of, InputSet Inputs,
                                double Factor) {
  for (bool IsPowerOfTwo : {false, true}) {
    Valuation Values = Of.round();
    for (size_t Index : indicesOf(Inputs)) {
      uint64_t Least = std::min(Values[Index] * Factor, 0x1p60);
      // Three leading bits make a number that is easy to read, and to divide.
      Values[Index] = llvm::alignTo(
          Least, IsPowerOfTwo
                     ? std::bit_ceil(Least)
                     : std::max<uint64_t>(std::bit_floor(Least) / 8, 1));
    }
    if (Of.launches(Values))
      return Values;
  }
  return std::nullopt;
}

} // namespace cudamem
