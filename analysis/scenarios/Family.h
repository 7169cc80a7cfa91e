// Values for an entry point's inputs that pass its checks on the way to some
// sites. The formulas only propose them: a run has the last word.

#ifndef CUDAMEM_ANALYSIS_SCENARIOS_FAMILY_H
#define CUDAMEM_ANALYSIS_SCENARIOS_FAMILY_H

#include "analysis/host/InputGraph.h"

namespace cudamem {

/// By index in `InputGraph::Variables`.
using Valuation = std::vector<int64_t>;

/// A round scenario, and the sites that it should reach.
class Family {
public:
  /// Starts from the first of \p Open, and takes from them all that the same
  /// values reach. Each evaluation adds to \p Steps.
  Family(const InputGraph &Graph, std::vector<const Demand *> &Open,
         uint64_t &Steps);

  /// False when no values were found that pass the checks.
  bool isFeasible() const { return accepts(Round); }
  const Valuation &round() const { return Round; }
  llvm::ArrayRef<const Demand *> members() const { return Members; }
  const InputGraph &graph() const { return Graph; }
  /// The sizes that the members rest on, and that may take several values.
  InputSet sizes() const { return Sizes; }

  /// Whether the program's checks pass, as far as the formulas tell.
  bool accepts(const Valuation &Values) const;
  /// Whether, besides, no more launches break a limit than in the round one.
  bool launches(const Valuation &Values) const;
  /// Whether a check that rests on no other input refuses twice this one.
  bool isCappedAlone(Valuation Values, size_t Index) const;
  std::optional<int64_t>
  guess(const Symbol::Operand &Number, const Valuation &Values,
        Unknowns::Guess Takes = Unknowns::Guess::Choices) const;

private:
  bool fails(const Condition &Holds, const Valuation &Values) const;
  bool breaksLimit(const Demand &Launch, const Valuation &Values) const;
  /// Counts those that rest on one of \p Changed.
  unsigned faults(const Valuation &Values, InputSet Changed) const;
  /// Tries other values for one of \p Inputs, \p Hints first.
  bool improve(InputSet Inputs, llvm::ArrayRef<int64_t> Hints);
  /// Those of \p Inputs that cannot be one more on the way to \p Site.
  InputSet heldRound(const Demand &Site, InputSet Inputs) const;
  bool repairOnce();
  void repair();
  /// Raises sizes until they fill the blocks that they are shared out among.
  void fillLastBlocks();
  void add(const Demand &Member);

  const InputGraph &Graph;
  uint64_t &Steps;
  Valuation Round;
  std::vector<const Demand *> Members;
  std::vector<Condition> Conditions;
  llvm::DenseSet<std::pair<SymbolId, int64_t>> Listed;
  InputSet Sizes = 0;
};

} // namespace cudamem

#endif
