// How the launches, copies and allocations of one entry point follow from its
// inputs, by which scenarios are chosen.

#ifndef CUDAMEM_ANALYSIS_HOST_INPUTGRAPH_H
#define CUDAMEM_ANALYSIS_HOST_INPUTGRAPH_H

#include "analysis/host/EntryInputs.h"

namespace cudamem {

/// A symbol has this value on the way to a site.
struct Condition {
  SymbolId Symbol = 0;
  int64_t Bits = 0;
  InputSet Inputs = 0;
};

/// One execution of a site that some scenario should reach.
struct Demand {
  Place Where;
  /// For a launch, an index into `Facts::Kernels`.
  std::optional<unsigned> Kernel;
  std::vector<Condition> Conditions;
  std::array<Symbol::Operand, 3> Grid, Block;
  Symbol::Operand SharedBytes;
};

/// An input that scenarios give a value.
struct Variable : FoundInput {
  /// A launch, copy or allocation rests on it.
  bool IsSize = false;
  /// An allocation on the device does.
  bool SizesBuffer = false;
  /// It is the count of a shift.
  bool IsExponent = false;
  /// It sets a block, and another input the work.
  bool SetsBlock = false;
  /// It is added to or taken from several others, as a radius or the side of a
  /// filter is.
  bool IsMargin = false;
  /// It only says how often the work is repeated.
  bool CountsSteps = false;
  InputRange Range;
  /// The constants that the code compares it with, and those that it is tested
  /// to equal.
  std::set<int64_t> Bounds, Cases;

  /// The first iterations of loops compare it with smaller numbers.
  bool hasUpperBound() const { return !Bounds.empty() && *Bounds.rbegin() > 2; }
};

struct InputGraph {
  const clang::FunctionDecl *Entry = nullptr;
  Unknowns Names;
  /// In the order of `Asked.Inputs`.
  std::vector<Variable> Variables;
  llvm::DenseMap<SymbolId, unsigned> IndexOf;
  std::vector<Demand> Demands;
  /// The variable for `argc`, and the words that `main` insists on.
  std::optional<unsigned> Count;
  std::map<unsigned, std::string> FixedWords;
  /// The host code puts a product of 32 bits in 64.
  bool WidensLate = false;
  Inquiry Asked;
};

} // namespace cudamem

#endif
