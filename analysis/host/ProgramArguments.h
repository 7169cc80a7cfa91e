// The command line of `main`: which arguments the program reads as integers,
// and their values in a scenario.

#ifndef CUDAMEM_ANALYSIS_HOST_PROGRAMARGUMENTS_H
#define CUDAMEM_ANALYSIS_HOST_PROGRAMARGUMENTS_H

#include "analysis/host/HostCore.h"

namespace cudamem {

class ProgramArguments final : public HostObserver {
public:
  explicit ProgramArguments(HostCore &H) : H(H) { H.Events.add(*this); }

  /// Takes `argc` and `argv`, and makes the count that of the scenario.
  void start(llvm::MutableArrayRef<Value> OfMain);
  /// The integer that \p Text spells, if it is an argument.
  std::optional<Value> parse(const Value &Text, clang::QualType Type);

private:
  /// Which argument the element of `argv` at \p Address is.
  std::optional<unsigned> indexAt(int64_t Address) const;
  void hostUsed(const Value &Address, const clang::Expr *) override;
  void finish() override;

  HostCore &H;
  ObjectId List = 0;
  unsigned Highest = 0;
  /// The symbol that each argument was first parsed to.
  std::map<unsigned, SymbolId> Parsed;
};

} // namespace cudamem

#endif
