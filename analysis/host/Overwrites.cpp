#include "analysis/host/Overwrites.h"

namespace cudamem {

namespace {

/// Sizes are sums and products, perhaps rounded. A range that is filled for
/// every mix of these is filled for all.
constexpr int64_t TrialValues[] = {1, 37, 1025};
/// Past any cap on a grid. Only one input at a time is so large, as products
/// would wrap.
constexpr int64_t HugeValue = (1 << 27) + 1;
/// Each further one triples the trials.
constexpr size_t MaxLeaves = 4;

using Evaluator = llvm::function_ref<int64_t(const Value &)>;

bool fillsWith(const RecordedLaunch &Launch, const FullWrite &Write,
               const Value &Bytes, Evaluator Of) {
  double Filled = double(Write.ElementBytes);
  for (const FullWrite::Dimension &Along : Write.Dimensions) {
    double Threads = double(Of(Launch.Grid[Along.Axis])) *
                     double(Of(Launch.Block[Along.Axis]));
    double Count = Along.Count ? double(Along.Count->Constant) : Threads;
    if (Along.Count)
      for (unsigned Parameter : Along.Count->Parameters)
        Count *= double(Of(Launch.Scalars[Parameter]));
    if (Count < 1 || Threads < (Along.Strides ? 1 : Count))
      return false;
    Filled *= Count;
  }
  return Filled >= double(Of(Bytes));
}

} // namespace

bool fills(const Unknowns &Names, const RecordedLaunch &Launch,
           const FullWrite &Write, const Value &Bytes) {
  SymbolSet Leaves;
  bool IsUnknown = false;
  auto Note = [&](const Value &V) {
    Leaves.insert_range(Names.leaves(V.Symbol));
    IsUnknown |= V.Unknown != 0;
  };
  Note(Bytes);
  for (const FullWrite::Dimension &Along : Write.Dimensions) {
    Note(Launch.Grid[Along.Axis]);
    Note(Launch.Block[Along.Axis]);
    if (Along.Count)
      for (unsigned Parameter : Along.Count->Parameters)
        Note(Launch.Scalars[Parameter]);
  }
  if (IsUnknown || Leaves.size() > MaxLeaves)
    return false;

  using Trial = llvm::SmallDenseMap<SymbolId, std::optional<int64_t>>;
  std::vector<Trial> Trials(1);
  for (SymbolId Leaf : Leaves)
    for (const Trial &Start : std::exchange(Trials, {}))
      for (int64_t Each : TrialValues)
        Trials.emplace_back(Start)[Leaf] = Each;
  Trial Least = Trials.front();
  for (SymbolId Leaf : Leaves)
    Trials.emplace_back(Least)[Leaf] = HugeValue;
  return llvm::all_of(Trials, [&](const Trial &Given) {
    bool Fills = fillsWith(Launch, Write, Bytes, [&](const Value &V) {
      Value Result =
          V.Symbol
              ? Names.evaluate(V.Symbol,
                               [&](SymbolId Id) { return Given.lookup(Id); })
              : V;
      IsUnknown |= Result.Unknown != 0;
      return Result.Bits;
    });
    return Fills && !IsUnknown;
  });
}

} // namespace cudamem
